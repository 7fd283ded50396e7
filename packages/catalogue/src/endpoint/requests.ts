/* How many statements go into one request, and how many requests are under way at once. */
import type { Operation } from './updates.ts';

/** Virtuoso refuses a template of 2,000 triples, and any request of 10 MB. Larger plain inserts are hardly faster. */
const MOST_STATEMENTS = 1000;
const MOST_CHARACTERS = 1_000_000;
/**
 * The store works on one or two queries while we make the next, or read the answer to the last. Updates go one at a time:
 * side by side they deadlock in Virtuoso, and take twice as long.
 */
export const REQUESTS_AT_ONCE = 3;

/** Groups the items so that each group's statements fit one request. An item that fits none is a group of its own. */
export function groupsOf<T>(items: readonly T[], statementsOf: (item: T) => readonly string[]): T[][] {
  const groups: T[][] = [];
  let [statements, characters] = [0, 0];
  for (const item of items) {
    const own = statementsOf(item);
    const length = own.reduce((sum, statement) => sum + statement.length, 0);
    if (groups.length === 0 || statements + own.length > MOST_STATEMENTS || characters + length > MOST_CHARACTERS) {
      groups.push([]);
      [statements, characters] = [0, 0];
    }
    groups.at(-1)?.push(item);
    statements += own.length;
    characters += length;
  }
  return groups;
}

/** Divides the statements into operations that each fit one request. */
export function dataOperations(verb: Operation['verb'], graph: string, statements: readonly string[]): Operation[] {
  const groups = groupsOf(statements, (statement) => [statement]);
  return groups.map((group) => ({ verb, quads: `GRAPH <${graph}> {\n${joined(group)}\n}` }));
}

/** Names a subject once for a run of statements about it, which leaves both sides less text to read. */
function joined(statements: readonly string[]): string {
  let [text, subject] = ['', ''];
  for (const statement of statements) {
    const next = statement.slice(0, statement.indexOf(' ') + 1);
    text += next === subject ? ` ; ${statement.slice(subject.length)}` : `${text && ' .\n'}${statement}`;
    subject = next;
  }
  return text;
}
