import type { Dice } from '../dice.ts';

export interface Delivery {
  readonly source: string;
  readonly xml: string;
  /** What the catalogue holds after it: each record's title by its outgoing id. */
  readonly after: ReadonlyMap<string, string>;
}

const NUMBERS = 30;
/** Few enough that no send has to ask for `--allow deletions`. */
const MOST_DELETIONS = 2;

/** Two sources with the same 001s. The third delivery changes, deletes and adds, and the fourth brings the deleted back. */
export function drawDeliveries(dice: Dice): Delivery[] {
  const held = new Map<string, string>();
  const deleted: number[] = [];
  const deliver = (
    source: string,
    round: number,
    numbers: readonly number[],
    deletions: readonly number[] = [],
  ): Delivery => {
    const records = [...new Set([...numbers, ...deletions])].map((number) => {
      const title = `Book ${number} of ${source}, printing ${round}`;
      if (deletions.includes(number)) held.delete(`${source}.${number}`);
      else held.set(`${source}.${number}`, title);
      return recordXml(source, number, title, deletions.includes(number));
    });
    const xml = `<collection xmlns="http://www.loc.gov/MARC21/slim">${records.join('\n')}</collection>`;
    return { source, xml, after: new Map(held) };
  };
  const all = Array.from({ length: NUMBERS }, (_, index) => index + 1);
  const some = (count: number, limit: number): number[] => Array.from({ length: count }, () => 1 + dice.below(limit));
  deleted.push(...some(MOST_DELETIONS, NUMBERS));
  return [
    deliver('north', 1, all),
    deliver('south', 1, all),
    deliver('north', 2, some(20, NUMBERS + 5), deleted),
    deliver('north', 3, [...some(20, NUMBERS).filter((number) => !deleted.includes(number)), ...deleted]),
  ];
}

function recordXml(source: string, number: number, title: string, isDeleted: boolean): string {
  const field = (tag: string, value: string): string =>
    `<datafield tag="${tag}" ind1="0" ind2="0"><subfield code="a">${value}</subfield></datafield>`;
  const leader = `<leader>00000${isDeleted ? 'd' : 'n'}am a2200000 i 4500</leader>`;
  const fields = field('035', `(${source})n${number}`) + field('245', title);
  return `<record>${leader}<controlfield tag="001">${number}</controlfield>${fields}</record>`;
}
