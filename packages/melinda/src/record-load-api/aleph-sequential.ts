import type { DataField, Field, MarcRecord } from '@accession/records';

/** Between records, so that Aleph never joins two that have the same system number. */
export const RECORD_SEPARATOR = '000000000 000   L 0\n';

const MOST_FIELD_BYTES = 2000;
const MOST_PIECE_BYTES = 1000;
const MOST_RECORD_BYTES = 45_000;
const MOST_BYTES_PER_UNIT = 3;
const SUSPECT = /[\0-\x1f\x7f$]/;
/** Aleph stores a line without its system number, and adds a CAT field of its own to the record. */
const SYSTEM_NUMBER_BYTES = 9;
const CAT_FIELD_BYTES = 46;

/** Aleph's FMT by leader/06. Language material is `BK`, or `SE` where leader/07 says that it continues. */
const FORMATS = Object.entries({ HO: 'uvxy', AU: 'z', CF: 'm', MP: 'ef', MU: 'cdij', MX: 'p', VM: 'gkor' });

type Refused = { readonly reason: string };
export type Written = { readonly text: string } | Refused;

const TOO_LONG: Refused = { reason: `Aleph cannot take a record over ${MOST_RECORD_BYTES} bytes` };

/** Writes a record as record-load-api takes it, or says why Aleph cannot take it. */
export function toAlephSequential(systemNumber: string, record: MarcRecord): Written {
  const lines = [`FMT   L ${formatOf(record.leader)}`, `LDR   L ${spacesAsCarets(record.leader)}`];
  for (const field of record.fields) {
    if (field.tag === 'FMT') continue;
    const contents = plainContent(field) ?? checkedContents(field);
    if ('reason' in contents) return contents;
    const indicators = 'value' in field ? '  ' : `${field.ind1 || ' '}${field.ind2 || ' '}`;
    for (const content of contents) lines.push(`${field.tag}${indicators} L ${content}`);
  }
  const text = `${systemNumber} ${lines.join(`\n${systemNumber} `)}\n`;
  const stored = Buffer.byteLength(text) - lines.length * SYSTEM_NUMBER_BYTES + CAT_FIELD_BYTES;
  return stored > MOST_RECORD_BYTES ? TOO_LONG : { text };
}

/** Nearly every field is short and has nothing to refuse, which is quickly seen. */
function plainContent(field: Field): string[] | undefined {
  if ('value' in field) return undefined;
  let content = '';
  for (const { code, value } of field.subfields) {
    if (code.length !== 1 || SUSPECT.test(code) || SUSPECT.test(value)) return undefined;
    content += `$$${code}${value}`;
  }
  return content.length * MOST_BYTES_PER_UNIT <= MOST_FIELD_BYTES ? [content] : undefined;
}

function checkedContents(field: Field): string[] | Refused {
  const values = 'value' in field ? [field.value] : field.subfields.flatMap(({ code, value }) => [code, value]);
  const oddCode = 'subfields' in field && field.subfields.find(({ code }) => code.length !== 1);
  const fault = oddCode
    ? `the subfield code "${oddCode.code}" is not one character`
    : values.map(faultOf).find(Boolean);
  if (fault) return { reason: `Aleph cannot take field ${field.tag}: ${fault}` };
  // Splitting a huge value is slow, so a value that is sure to be refused is refused first.
  if (values.some((value) => value.length > MOST_RECORD_BYTES)) return TOO_LONG;
  const contents = 'value' in field ? [spacesAsCarets(field.value)] : contentLines(field);
  if (contents.every((content) => Buffer.byteLength(content) <= MOST_FIELD_BYTES)) return contents;
  return { reason: `Aleph cannot take field ${field.tag}: it is over ${MOST_FIELD_BYTES} bytes and cannot be split` };
}

function faultOf(value: string): string | undefined {
  if (/[\0-\x1f\x7f]/.test(value)) return 'it holds a line break or another control character';
  if (value.includes('$$')) return 'a value holds "$$"';
  return value.endsWith('$') ? 'a value ends in "$"' : undefined;
}

function formatOf(leader: string): string {
  if (/^.{6}[at][bis]/.test(leader)) return 'SE';
  return FORMATS.find(([, types]) => types.includes(leader.charAt(6)))?.[0] ?? 'BK';
}

function spacesAsCarets(value: string): string {
  return value.replaceAll(' ', '^');
}

/** A long field goes on in lines that begin `$$9^`, or `$$9^^` where a subfield itself is cut. */
function contentLines(field: DataField): string[] {
  const lines: string[] = [];
  let line = '';
  for (const { code, value } of field.subfields) {
    const subfield = `$$${code}${value}`;
    if (Buffer.byteLength(line + subfield) <= MOST_FIELD_BYTES) {
      line += subfield;
      continue;
    }
    if (line !== '') lines.push(line);
    line = line === '' ? subfield : `$$9^${subfield}`;
    while (Buffer.byteLength(line) > MOST_PIECE_BYTES) {
      const piece = firstPiece(line);
      lines.push(piece.replace(/ $/, '^'));
      line = `$$9^^$$${code}${line.slice(piece.length)}`;
    }
  }
  return [...lines, line];
}

/** As much as fits, ending after a dash, a full stop or a word where it can, and never inside a character. */
function firstPiece(line: string): string {
  const fitting = line.slice(0, new TextEncoder().encodeInto(line, new Uint8Array(MOST_PIECE_BYTES)).read);
  const boundary = ['-- ', '. ', ' '].find((mark) => fitting.includes(mark));
  if (boundary) return fitting.slice(0, fitting.lastIndexOf(boundary) + boundary.length);
  // At the end of a line, "$" would join the next "$$", and "^" would be read as a space.
  return fitting.replace(/[$^]{1,100}$/, '');
}
