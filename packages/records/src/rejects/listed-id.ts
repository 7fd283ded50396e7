import type { Kind } from '../marc/identity.ts';
import type { Original } from '../reading/parsed.ts';
import { lineOf } from '../tables/rows.ts';

/** The rejects of several lists share one file, so each row says itself how its id is to be read. */
export const REJECTED_IDS_HEADER = ['id', 'pad', 'kind', 'row as delivered'];

export function originalOfListed(id: string, kind: Kind, pad?: number, row = ''): Original {
  // A spreadsheet would take such a cell for a formula.
  const cells = [id, String(pad ?? ''), kind, row].map((cell) => cell.replace(/^[=+@-]/, "'$&"));
  return { syntax: 'id-list', bytes: Buffer.from(lineOf(cells, ',')) };
}
