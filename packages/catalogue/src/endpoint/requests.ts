import type { Operation } from './updates.ts';

/** Virtuoso compiles each request, which takes ever longer for each triple as they grow, and it refuses 10 MB. */
const MOST_STATEMENTS = 1000;
const MOST_CHARACTERS = 1_000_000;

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

/** As many as it takes, each for a request of its own. */
export function dataOperations(verb: Operation['verb'], graph: string, statements: readonly string[]): Operation[] {
  const groups = groupsOf(statements, (statement) => [statement]);
  return groups.map((group) => ({ verb, quads: `GRAPH <${graph}> {\n${group.join(' .\n')}\n}` }));
}
