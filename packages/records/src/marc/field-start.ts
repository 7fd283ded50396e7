import type { Subfield } from './marc-record.ts';
import { BadRecord, quoted, type RecordBuilder } from './record-builder.ts';

/** Editors for right-to-left text leave direction marks wherever the cursor was. */
const INVISIBLE = /\p{Cf}/gu;
/** As from a program that writes `$a`, `|a` or `‡a` for a delimiter, or that has lost the delimiter before a code. */
const LIKE_A_SUBFIELD = /^\s*(?:[$|‡ǂ_^]\w|[a-z])|[$‡ǂ][a-z]/;

/** `start` is all that stands before the first subfield, which should be two indicators. */
export function addDataField(builder: RecordBuilder, tag: string, start: string, subfields: readonly Subfield[]): void {
  // Of a single indicator nobody can say which it is, unless it is blank.
  if (start.length === 2 || start === '' || start === ' ') {
    builder.dataField(tag, start.charAt(0), start.charAt(1), subfields);
    return;
  }
  const visible = start.replace(INVISIBLE, '');
  const [ind1, ind2, rest] = [visible.charAt(0), visible.charAt(1), visible.slice(2)];
  const hasIndicators = /^[\d #]{2}/.test(visible);
  // A blank too many before the indicators would shift them.
  const isShifted = /^ .?\d/.test(visible) && /^\d/.test(rest);
  if ((hasIndicators || visible.length === 2) && isStray(rest) && !isShifted) {
    builder.repaired(
      `${rest ? quoted(rest) : 'an invisible mark'} before the first subfield of field ${tag} was dropped`,
    );
    builder.dataField(tag, ind1, ind2, subfields);
  } else if (hasIndicators && rest.length > 1 && !LIKE_A_SUBFIELD.test(rest) && subfields[0]?.code !== 'a') {
    builder.repaired(`the text before the first subfield of field ${tag} was read as $a`);
    builder.dataField(tag, ind1, ind2, [{ code: 'a', value: rest }, ...subfields]);
  } else {
    throw new BadRecord(`field ${tag} begins ${quoted(start)}: expected two indicators and then a subfield`);
  }
}

/** Nothing is lost with it: it is one character, or has no letter or digit. */
export function isStray(text: string): boolean {
  return text.length === 1 || !/[\p{L}\p{N}]/u.test(text);
}
