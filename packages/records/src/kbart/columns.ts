import { protectedText } from '../tables/spreadsheet.ts';

/** Those of NISO RP-9-2014, each with the other names that lists give it. */
const ALIASES = {
  publication_title: ['title', 'journal_title', 'book_title'],
  print_identifier: ['print_id', 'print_issn', 'print_isbn', 'pissn', 'pisbn', 'issn'],
  online_identifier: ['online_id', 'online_issn', 'online_isbn', 'electronic_identifier', 'eissn', 'eisbn'],
  date_first_issue_online: [],
  num_first_vol_online: ['num_first_volume_online'],
  num_first_issue_online: [],
  date_last_issue_online: [],
  num_last_vol_online: ['num_last_volume_online'],
  num_last_issue_online: [],
  title_url: ['url'],
  first_author: ['author'],
  title_id: [],
  embargo_info: ['embargo'],
  coverage_depth: [],
  notes: ['coverage_notes', 'coverage_note'],
  publisher_name: ['publisher'],
  publication_type: [],
  date_monograph_published_print: [],
  date_monograph_published_online: [],
  monograph_volume: [],
  monograph_edition: [],
  first_editor: ['editor'],
  parent_publication_title_id: [],
  preceding_publication_title_id: ['preceeding_publication_title_id'],
  access_type: [],
} as const;

export type Column = keyof typeof ALIASES;
/** A row's cells by their columns. One that is missing is empty. */
export type Values = Readonly<Record<Column, string>>;

const COLUMNS = Object.keys(ALIASES) as Column[];
const OWN_NAMES = new Set(COLUMNS.map(bare));
const IDENTIFYING: readonly Column[] = ['title_id', 'online_identifier', 'print_identifier', 'title_url'];
const NO_VALUE = /^(?:#?[Nn]\/[Aa]|n\.a\.|-+|null|NULL)$/;

/** A list's header, which says where each column stands. */
export class Header {
  readonly cells: readonly string[];
  readonly #places: ReadonlyMap<Column, number[]>;

  /** Any table may have a title and a URL, so two of the names must be KBART's own. */
  static of(cells: readonly string[]): Header | undefined {
    const mayBeName = (cell: string): boolean => cell.length < 40 && /^\W*[a-z]/i.test(cell);
    if (cells.filter((cell) => mayBeName(cell) && OWN_NAMES.has(bare(cell))).length < 2) return undefined;
    const header = new Header(cells);
    const has = (column: Column): boolean => header.placeOf(column) !== undefined;
    return has('publication_title') && IDENTIFYING.some(has) ? header : undefined;
  }

  constructor(cells: readonly string[]) {
    const names = cells.map(bare);
    const placesOf = (name: string): number[] => names.flatMap((other, at) => (other === bare(name) ? at : []));
    this.cells = cells;
    this.#places = new Map(
      COLUMNS.map((column) => {
        const own = placesOf(column);
        // Beside a column of the right name, one with an alias is the publisher's own, and may mean anything.
        return [column, own.length > 0 && column !== 'notes' ? own : [column, ...ALIASES[column]].flatMap(placesOf)];
      }),
    );
  }

  placeOf(column: Column): number | undefined {
    return this.#places.get(column)?.[0];
  }

  valuesIn(cells: readonly string[]): Values {
    const values = {} as Record<Column, string>;
    for (const [column, places] of this.#places) {
      const texts = places.map((at) => textIn(cells[at] ?? ''));
      const given = texts.filter((text) => text !== '' && (column === 'publication_title' || !NO_VALUE.test(text)));
      values[column] = column === 'notes' || column.endsWith('_identifier') ? given.join('; ') : (given[0] ?? '');
    }
    return values;
  }
}

function textIn(cell: string): string {
  return cell && (protectedText(cell) ?? cell).replace(/\s+/g, ' ').trim().normalize('NFC');
}

function bare(name: string): string {
  return name.toLowerCase().replace(/[^a-z\d]/g, '');
}
