import type { LedgerRow } from '@accession/jobs';
import { type Field, type RecordKey, recordFromText, without } from '@accession/records';

/** A line for each field or triple. */
export interface Difference {
  readonly removed: readonly string[];
  readonly added: readonly string[];
}

/**
 * The record that a row loaded or deleted. It is empty for any other row, and after a prune. The delimiter stands before
 * each subfield's code.
 */
export function fieldsOf(row: LedgerRow, delimiter = '$'): string[] {
  return linesOf(row, row.after ?? row.before, delimiter);
}

/** What an update changed. */
export function differenceOf(row: LedgerRow, delimiter = '$'): Difference | undefined {
  if (row.before === undefined || row.after === undefined) return undefined;
  const [before, after] = [linesOf(row, row.before, delimiter), linesOf(row, row.after, delimiter)];
  const difference = { removed: without(before, after), added: without(after, before) };
  if (difference.removed.length + difference.added.length > 0) return difference;
  // Only the order changed, so the fields that moved are the difference.
  return {
    removed: before.filter((line, index) => line !== after[index]),
    added: after.filter((line, index) => line !== before[index]),
  };
}

function linesOf({ format, id }: LedgerRow, text: string | undefined, delimiter: string): string[] {
  if (text === undefined || format === null) return [];
  const record = recordFromText({ format, id: id ?? '' } satisfies RecordKey, text);
  if (record.format === 'rdf') return record.data.split('\n').filter((line) => line !== '');
  const { leader, fields } = record.data;
  // The leader's lengths change with every field, and say nothing.
  return [
    `LDR    #####${leader.slice(5, 12)}#####${leader.slice(17)}`,
    ...fields.map((field) => fieldLine(field, delimiter)),
  ];
}

function fieldLine(field: Field, delimiter: string): string {
  if ('value' in field) return `${field.tag}    ${field.value}`;
  const subfields = field.subfields.map(({ code, value }) => `${delimiter}${code} ${value}`).join(' ');
  return `${field.tag} ${`${field.ind1}${field.ind2}`.replaceAll(' ', '_')} ${subfields}`;
}
