import { labelledUnicode } from '../labels.ts';
import type { MarcRecord } from '../marc-record.ts';
import { addMrkRecord } from './mrk-fields.ts';
import { readsBack } from './reads-back.ts';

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
