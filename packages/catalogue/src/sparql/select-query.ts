import { formOf, type Token, tokensOf, variableOf } from './tokens.ts';

const AGGREGATE = /^(COUNT|SUM|MIN|MAX|AVG|SAMPLE|GROUP_CONCAT)$/;
const LAST_CLAUSES = ['ORDER', 'LIMIT', 'OFFSET', 'VALUES'];
/** `?v` or `STR(?v)`, bare or within ASC or DESC. Tokens have one space between them. */
const PLAIN_KEY = /(?:(ASC|DESC) \( )?(STR \( )?[?$](\S+)(?: \)){0,2} ?/g;

/** A part of an ORDER BY that is only a variable, or its text. */
export interface SortKey {
  readonly variable: string;
  readonly isText: boolean;
  readonly isDescending: boolean;
}

/** A SELECT, taken apart just far enough to count its rows and to ask for them in pages. Its own text is kept. */
export class SelectQuery {
  readonly text: string;
  readonly offset: number;
  readonly limit: number;
  /** Its FROM graphs, as written. */
  readonly graphs: readonly string[];
  readonly #prologue: string;
  readonly #dataset: string;
  /**
   * From SELECT up to ORDER BY, as a subquery. That cannot have FROM clauses. A closing VALUES is moved into its WHERE,
   * since Virtuoso finds no rows for a subquery that ends in one.
   */
  readonly #body: string;
  readonly #order: string;
  readonly #values: string;
  readonly #aliases: readonly (string | undefined)[];
  /** Where its ORDER BY, LIMIT and OFFSET end. */
  readonly #upToSlice: string;

  /** `pageOrder` is for a query with no order of its own. It costs nothing unless pages are needed. */
  constructor(text: string, pageOrder = '') {
    const form = formOf(text);
    if (form !== 'SELECT') throw new Error(`expected a SELECT query, found ${form ?? 'none'}`);
    const tokens = tokensOf(text);
    const select = tokens.findIndex((token) => token.text === 'SELECT');
    const open = tokens.findIndex((token) => token.text === '{' && token.depth === 0);
    const find = (words: readonly string[], from: number): number => {
      const found = tokens.findIndex((token, at) => at > from && token.depth === 0 && words.includes(token.text));
      return found < 0 ? tokens.length : found;
    };
    const between = (from: number, to: number): string =>
      text.slice(tokens[from]?.start ?? text.length, tokens[to]?.start);
    const numberAfter = (word: string): string | undefined => tokens[find([word], open) + 1]?.text;

    const [from, where] = [find(['FROM', 'WHERE', '{'], select), find(['WHERE', '{'], select)];
    const [order, slice] = [find(['ORDER'], open), find(LAST_CLAUSES.slice(1), open)];
    this.text = text;
    this.offset = Number(numberAfter('OFFSET') ?? 0);
    this.limit = Number(numberAfter('LIMIT') ?? Number.POSITIVE_INFINITY);
    this.graphs = tokens.slice(from, where).flatMap((token) => (/^(FROM|NAMED)$/.test(token.text) ? [] : token.text));
    this.#prologue = text.slice(0, tokens[select]?.start);
    this.#dataset = between(from, where);
    this.#order = order < slice ? between(order + 2, slice) : pageOrder;
    this.#values = between(find(['VALUES'], open), tokens.length);
    const afterWhere = find(['}'], open) + 1;
    const pattern = this.#values ? `{ ${between(open, afterWhere)} ${this.#values}\n} ` : between(open, afterWhere);
    this.#body = between(select, from) + between(where, open) + pattern + between(afterWhere, find(LAST_CLAUSES, open));
    this.#aliases = tokens
      .slice(select, from)
      .map((token, at) => (token.text === 'AS' ? variableOf(tokens[select + at + 1]) : undefined));
    this.#upToSlice = text.slice(0, tokens[slice]?.start);
  }

  get endsInValues(): boolean {
    return this.#values !== '';
  }

  /** Gives its variables and no rows. Lines keep their numbers, for the store's error messages. */
  withoutRows(): string {
    return `${this.#upToSlice}\nLIMIT 0 ${this.#values}`;
  }

  /** Its rows with another OFFSET and LIMIT, in whatever order the store finds them. */
  slice(offset: number, limit: number): string {
    return `${this.#upToSlice}\nOFFSET ${offset} LIMIT ${limit} ${this.#values}`;
  }

  /** Counts the rows that it would have without its own LIMIT and OFFSET. */
  counting(): string {
    return this.#around('(COUNT(*) AS ?accessionCount)', this.#body);
  }

  /** Counts the same rows, but equal ones only once. */
  countingDistinct(variables: readonly string[]): string {
    const distinct = `SELECT DISTINCT ?${variables.join(' ?')} WHERE { { ${this.#body}\n} }`;
    return this.#around('(COUNT(*) AS ?accessionCount)', distinct);
  }

  /** Its ORDER BY, which may be empty. Gives `undefined` if that has other expressions than variables. */
  sortKeys(): SortKey[] | undefined {
    const order = tokensOf(this.#order)
      .map(({ text }) => text)
      .join(' ');
    if (order.replace(PLAIN_KEY, '') !== '') return undefined;
    return [...order.matchAll(PLAIN_KEY)].map(([, direction, text, variable = '']) => ({
      variable,
      isText: text !== undefined,
      isDescending: direction === 'DESC',
    }));
  }

  /** Has a row if one of its FROM graphs holds anything. */
  probing(graph: string): string {
    return `${this.#prologue}SELECT ?s FROM ${graph} WHERE { ?s ?p ?o } LIMIT 1`;
  }

  /**
   * Its rows in an order that is the same for every page: its own, and then by a hash of the row, since Virtuoso
   * sorts on 20 keys at most. Virtuoso also refuses to sort past row 10,000, unless OFFSET stands outside the sort.
   */
  page(variables: readonly string[], moreColumns: string, offset: number, limit: number): string {
    const columns = `${variables.map((name) => `?${name}`).join(' ')} ${moreColumns}`;
    return `${this.#around(columns, this.#sorted(variables))} OFFSET ${offset} LIMIT ${limit}`;
  }

  /**
   * The same with no order at all, so that the store need not sort. Here OFFSET must stand inside: Virtuoso ignores
   * one around a subquery with DISTINCT or GROUP BY and no order.
   */
  unsortedPage(variables: readonly string[], moreColumns: string, offset: number, limit: number): string {
    const columns = `?${variables.join(' ?')} ${moreColumns}`;
    return this.#around(columns, `${this.#body}\nOFFSET ${offset} LIMIT ${limit}`);
  }

  #sorted(variables: readonly string[]): string {
    const order = `${this.#order}\n`;
    const isVisible = (token: Token): boolean => {
      const name = variableOf(token);
      return name === undefined ? !AGGREGATE.test(token.text) : variables.includes(name);
    };
    if (tokensOf(order).every(isVisible)) {
      return `SELECT * WHERE { { ${this.#body}\n} } ORDER BY ${order} ${hashOf(variables)}`;
    }
    // Within the query itself, Virtuoso takes an alias as a sort key, but not as part of one.
    const aliases = variables.filter((name) => this.#aliases.includes(name));
    const ties = [hashOf(variables.filter((name) => !aliases.includes(name))), ...aliases.map((name) => `?${name}`)];
    return `${this.#body}\nORDER BY ${order} ${ties.join(' ')}`;
  }

  #around(columns: string, subquery: string): string {
    return `${this.#prologue}SELECT ${columns} ${this.#dataset} WHERE { { ${subquery}\n} }`;
  }
}

function hashOf(variables: readonly string[]): string {
  if (variables.length === 0) return '';
  return `MD5(CONCAT(${variables.map((name) => `COALESCE(STR(?${name}), "-")`).join(', "|", ')}))`;
}
