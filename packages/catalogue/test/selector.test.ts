import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Selector, SelectQuery, type SparqlStore } from '../src/index.ts';

/** Stands in for a store of sorted numbers that cuts its answers at `cap`, and may change before each of them. */
function storeOf(numbers: Set<number>, cap: number, change: () => void): SparqlStore {
  const answer = (values: number[]) => ({
    variables: ['n'],
    rows: values.slice(0, cap).map((n) => ({ n: { type: 'literal', value: String(n) } as const })),
  });
  return {
    pageRows: 40,
    async query(text) {
      change();
      if (text.includes('COUNT')) return answer([numbers.size]);
      const [offset, limit] = [/OFFSET (\d+)/, /LIMIT (\d+)/].map((clause) => clause.exec(text)?.[1]);
      return answer(
        [...numbers]
          .sort((a, b) => a - b)
          .slice(Number(offset ?? 0))
          .slice(0, Number(limit ?? cap)),
      );
    },
  };
}

async function read(store: SparqlStore) {
  const rows = await new Selector(store).all(new SelectQuery('SELECT ?n { ?s ?p ?n } ORDER BY ?n'));
  return rows.map(({ n }) => Number(n.value));
}

const range = (length: number) => Array.from({ length }, (_, n) => n);

test('any number of rows comes whole through any row cap', async () => {
  const property = fc.asyncProperty(fc.nat(130), fc.integer({ min: 1, max: 50 }), async (count, cap) => {
    expect(await read(storeOf(new Set(range(count)), cap, () => {}))).toEqual(range(count));
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test('rows that stay come once, while others come and go between requests', async () => {
  const toggles = fc.array(fc.array(fc.nat(39), { maxLength: 4 }), { minLength: 60, maxLength: 60 });
  const property = fc.asyncProperty(toggles, fc.integer({ min: 8, max: 50 }), async (steps, cap) => {
    const numbers = new Set(range(120));
    const pending = [...steps];
    const change = () => {
      for (const n of pending.shift() ?? []) if (!numbers.delete(3 * n)) numbers.add(3 * n);
    };
    const stays = (n: number) => n % 3 !== 0;
    expect((await read(storeOf(numbers, cap, change))).filter(stays)).toEqual(range(120).filter(stays));
  });
  await fc.assert(property, { seed: 2, numRuns: 300 });
});
