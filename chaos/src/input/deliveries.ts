import { type Dice, diceFor } from '../dice.ts';

/** A title names its source, record and version, so it stands for the whole record wherever it is found. */
export interface Titled {
  readonly id: string;
  readonly title: string;
}

export type MarcInput =
  | (Titled & { readonly kind: 'record' | 'deletion'; readonly doi?: string })
  | { readonly kind: 'bad'; readonly mark: string };

export interface Delivery {
  readonly name: string;
  readonly source: string;
  readonly marc: readonly { readonly entry: string; readonly records: readonly MarcInput[] }[];
  /** Each is spread over two entries. */
  readonly rdf: readonly Titled[];
  /** What a Turtle entry with a syntax error says, if there is one. */
  readonly brokenTurtle: string | undefined;
}

export const SOURCES = ['north', 'south'];

// There are few ids, so that they come again within a delivery and in later ones. Both sources use the same 001s.
const MARC_IDS = 70;
const RDF_IDS = 30;
const IDS_WITH_DOI = 3;

/** Four deliveries, in the order that they are handed in. Each source has at least one. */
export function makeDeliveries(seed: number): Delivery[] {
  const dice = diceFor(seed, 'deliveries');
  return [...SOURCES, dice.oneOf(SOURCES), dice.oneOf(SOURCES)].map((source, index) => {
    const name = `delivery-${index + 1}.${dice.oneOf(['zip', 'tar', 'tar.gz', 'tar.xz'])}`;
    const marc = ['a.mrc', 'more/b.mrc'].map((entry) => ({
      entry,
      records: Array.from({ length: 15 + dice.below(20) }, (_, at) => marcInput(dice, source, `${name} ${entry}`, at)),
    }));
    const subjects = new Set(Array.from({ length: 10 + dice.below(15) }, () => dice.below(RDF_IDS)));
    const rdf = [...subjects].map((number) => ({
      id: `https://example.org/${source}/${number}`,
      title: titleOf(dice, source, `r${number}`),
    }));
    return { name, source, marc, rdf, brokenTurtle: dice.below(2) === 0 ? `broken in ${name}` : undefined };
  });
}

function marcInput(dice: Dice, source: string, where: string, at: number): MarcInput {
  const [roll, number] = [dice.below(20), dice.below(MARC_IDS)];
  if (roll === 0 && at > 0) return { kind: 'bad', mark: `bad record ${at + 1} of ${where}.` };
  const id = `m${number}`;
  const doi = number < IDS_WITH_DOI ? `10.5555/${id}` : undefined;
  return { kind: roll < 4 ? 'deletion' : 'record', id, title: titleOf(dice, source, id), doi };
}

/** The title in a record's text. Where the text has several that differ, all are given. */
export function titleIn(text: string): string {
  return [...new Set(text.match(/Förteckning \w+ \w+, version \d/g))].join(' and ');
}

function titleOf(dice: Dice, source: string, id: string): string {
  return `Förteckning ${source} ${id}, version ${1 + dice.below(3)}`;
}
