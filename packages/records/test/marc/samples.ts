import { collect } from '@accession/testing';
import { readEntry } from '../../src/index.ts';

export const LEADER = '00000nam a2200000 i 4500';
export const OPTIONS = { maxRecordBytes: 2 ** 20, baseIri: 'https://example.org/', contexts: { files: {}, hosts: [] } };

/** `field('245', '10', 'aEmma', 'cJane Austen')` */
export function field(tag, indicators, ...subfields) {
  const [ind1, ind2] = indicators;
  return { tag, ind1, ind2, subfields: subfields.map((text) => ({ code: text[0], value: text.slice(1) })) };
}

export function book(id, title, ...fields) {
  return { leader: LEADER, fields: [{ tag: '001', value: id }, field('245', '10', `a${title}`), ...fields] };
}

export const [emma, candide, faust] = [book('1', 'Emma'), book('2', 'Candide'), book('3', 'Faust')];

/** Bytes from a string that has one character for each. */
export const bytes = (raw) => Buffer.from(raw, 'latin1');

export async function* inPieces(input, size = Number.POSITIVE_INFINITY) {
  const whole = Buffer.from(input);
  for (let at = 0; at < whole.length; at += size) yield whole.subarray(at, at + size);
}

export const read = (input, options = {}) => collect(readEntry(inPieces(input), { ...OPTIONS, ...options }));

/** Each record's title, or "rejected". */
export async function titles(input, options) {
  return (await read(input, options)).map(titleIn);
}

export function titleIn(parsed) {
  if (parsed.kind !== 'marc') return parsed.kind === 'unreadable' ? 'rejected' : parsed.kind;
  return parsed.record.fields.find(({ tag }) => tag === '245' || tag === '200')?.subfields[0].value;
}

/** ISO 2709 with the values taken as bytes, so that they can be in any encoding. */
export function rawIso({ fields }, label = 'a') {
  const contents = fields.map(
    (f) => `${f.value ?? f.ind1 + f.ind2 + f.subfields.map((s) => `\x1f${s.code}${s.value}`).join('')}\x1e`,
  );
  const digits = (number, count) => String(number).padStart(count, '0');
  const directory = contents
    .map((content, n) => fields[n].tag + digits(content.length, 4) + digits(contents.slice(0, n).join('').length, 5))
    .join('');
  const [base, body] = [25 + directory.length, contents.join('')];
  return `${digits(base + body.length + 1, 5)}nam ${label}22${digits(base, 5)} i 4500${directory}\x1e${body}\x1d`;
}

/** A UNIMARC book whose 100 $a names these character sets. */
export function unimarc(sets, title, ...fields) {
  return {
    leader: '00000nam0 2200000   450 ',
    fields: [
      { tag: '001', value: 'u1' },
      field('100', '  ', `a20200101d2019    m  y0frey${sets.padEnd(8)}ba`),
      field('200', '1 ', ...[title].flat().map((text, n) => (n === 0 ? `a${text}` : text))),
      ...fields,
    ],
  };
}

export const noteKinds = ({ notes }) => notes.map(({ kind }) => kind);
