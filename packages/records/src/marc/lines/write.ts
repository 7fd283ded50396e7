import { labelledUnicode } from '../labels.ts';
import { controlValue, type MarcRecord } from '../marc-record.ts';
import { marcText } from '../marc-text.ts';
import { BadRecord, RecordBuilder } from '../record-builder.ts';
import { addAlephRecord } from './aleph-sequential.ts';
import { addMrkRecord } from './mrk-fields.ts';

const MNEMONICS: Readonly<Record<string, string>> = {
  $: '{dollar}',
  '{': '{lcub}',
  '}': '{rcub}',
  '\\': '{bsol}',
  '&': '{amp}',
};

/** MarcEdit text in Unicode, with no line end after the last line. It cannot hold a line break or a long subfield code. */
export function toMrk(unlabelled: MarcRecord): string | undefined {
  const record = labelledUnicode(unlabelled);
  const lines = record.fields.map((field) => {
    if ('value' in field) return `=${field.tag}  ${withBackslashes(escaped(field.value))}`;
    const subfields = field.subfields.map(({ code, value }) => `$${code}${escaped(value)}`);
    return `=${field.tag}  ${withBackslashes(field.ind1 + field.ind2)}${subfields.join('')}`;
  });
  const text = [`=LDR  ${withBackslashes(record.leader)}`, ...lines].join('\n');
  return readsBack(text, record, (builder) => addMrkRecord(text, builder, [], undefined)) ? text : undefined;
}

function escaped(text: string): string {
  return text.replace(/[${}\\]|&(?=#x)/g, (character) => MNEMONICS[character] ?? character);
}

function withBackslashes(text: string): string {
  return text.replaceAll(' ', '\\');
}

/** A record's lines, with no line end after the last. The format has no escapes, so it cannot hold every record. */
export function toAlephLines(record: MarcRecord): string | undefined {
  const number = /^\d{9}$/.exec(controlValue(record, '001') ?? '')?.[0] ?? '000000000';
  const lines = record.fields.map((field) =>
    'value' in field
      ? `${field.tag}   L ${field.value.replaceAll(' ', '^')}`
      : `${field.tag}${field.ind1}${field.ind2} L ${field.subfields.map(({ code, value }) => `$$${code}${value}`).join('')}`,
  );
  const text = [`LDR   L ${record.leader.replaceAll(' ', '^')}`, ...lines]
    .map((line) => `${number} ${line}`)
    .join('\n');
  return readsBack(text, record, (builder) => addAlephRecord(text, builder, { lineNumbers: [] })) ? text : undefined;
}

/** Whether the text reads back as the same record. That is surer than a list of what the format cannot hold. */
function readsBack(text: string, record: MarcRecord, parse: (builder: RecordBuilder) => void): boolean {
  if (text.includes('\r')) return false;
  const builder = new RecordBuilder();
  try {
    parse(builder);
    return marcText(builder.finish()) === marcText(record);
  } catch (error) {
    if (!(error instanceof BadRecord)) throw error;
    return false;
  }
}
