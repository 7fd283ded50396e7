import { isPlaceholder } from '../marc/numbers.ts';
import { restoredNumber } from '../tables/spreadsheet.ts';
import type { Values } from './columns.ts';

export interface Identifier {
  readonly kind: 'ISBN' | 'ISSN' | 'other';
  readonly value: string;
}

/** Those in a cell, each in one spelling. */
export function identifiersIn(cell: string): Identifier[] {
  const parts = (restoredNumber(cell) ?? cell).split(/[;,|]/).map((part) => part.trim());
  return parts.filter((part) => !isPlaceholder(part.toLowerCase().replaceAll('-', ''))).map(identifierOf);
}

/** The online ISBN or ISSN, or else that of the print edition. */
export function numberOf({ online_identifier: online, print_identifier: print }: Values): string | undefined {
  return [online, print].flatMap(identifiersIn).find(({ kind }) => kind !== 'other')?.value;
}

export function idOf(values: Values): string | undefined {
  const stated = restoredNumber(values.title_id) ?? '';
  return (/^0*$/.test(stated) ? undefined : stated) ?? numberOf(values) ?? (values.title_url || undefined);
}

function identifierOf(text: string): Identifier {
  const bare = text.toUpperCase().replace(/^E?-?IS[BS]N:?|\([^()]*\)$|[\p{Pd}\s]/gu, '');
  // A spreadsheet drops leading zeros. The check digit shows whether that is what happened.
  const padded = /^\d{5,9}$/.test(text) ? bare.padStart(bare.length === 9 ? 10 : 8, '0') : bare;
  const number = hasRightCheckDigit(padded) ? padded : bare;
  if (/^\d{7}[\dX]$/.test(number)) return { kind: 'ISSN', value: `${number.slice(0, 4)}-${number.slice(4)}` };
  return /^(?:97[89]\d{10}|\d{9}[\dX])$/.test(number)
    ? { kind: 'ISBN', value: number }
    : { kind: 'other', value: text };
}

function hasRightCheckDigit(digits: string): boolean {
  return [...digits].reduce((sum, digit, at) => sum + Number(digit) * (digits.length - at), 0) % 11 === 0;
}
