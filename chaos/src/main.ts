import { randomInt } from 'node:crypto';
import { parseArgs } from 'node:util';
import { playRound } from './round.ts';
import { type Servers, startServers, stopServers } from './stores/distributed.ts';

const USAGE = 'usage: pnpm chaos [--rounds N] [--seed S] [--embedded | --distributed]';

const { rounds, firstSeed, only } = parseCall();
const began = performance.now();
const kinds: string[] = [];
const hits: string[] = [];
let failed = 0;
let servers: Servers | undefined;

for (let seed = firstSeed; seed < firstSeed + rounds; seed++) {
  const distributed = only ? only === 'distributed' : seed % 5 === 0;
  if (distributed) servers ??= await startServers();
  const roundBegan = performance.now();
  const round = await playRound(seed, distributed ? servers : undefined);
  kinds.push(round.kind);
  hits.push(...round.hits);
  const verdict = round.problems.length === 0 ? 'ok' : 'FAILED';
  console.log(
    `seed ${seed} ${verdict}: ${round.kind}, ${round.records} records, ${since(roundBegan)}; ${tally(round.hits).join(', ') || 'no fault hit'}`,
  );
  if (round.problems.length === 0) continue;
  failed += 1;
  for (const problem of round.problems) console.log(`  ${problem}`);
  console.log(`  its log and data are in ${round.folder}`);
  console.log(`  to repeat it: pnpm chaos --rounds 1 --seed ${seed} --${distributed ? 'distributed' : 'embedded'}`);
}
if (servers) await stopServers(servers);

console.log(`\n${rounds - failed} of ${rounds} rounds passed, from seed ${firstSeed}, in ${since(began)}`);
console.log(['Rounds:', ...tally(kinds)].join('\n  '));
console.log(['Faults that hit:', ...tally(hits)].join('\n  '));
process.exitCode = failed === 0 ? 0 : 1;

function parseCall(): { rounds: number; firstSeed: number; only: 'embedded' | 'distributed' | undefined } {
  try {
    const { values } = parseArgs({
      options: {
        rounds: { type: 'string', default: '10' },
        seed: { type: 'string', default: String(randomInt(1_000_000)) },
        embedded: { type: 'boolean' },
        distributed: { type: 'boolean' },
      },
    });
    if (!/^[1-9]\d*$/.test(values.rounds)) throw new Error(`--rounds is "${values.rounds}": expected 1 or more`);
    if (!/^\d{1,15}$/.test(values.seed)) throw new Error(`--seed is "${values.seed}": expected a whole number`);
    if (values.embedded && values.distributed) throw new Error('for both kinds of round, give neither flag');
    const only = values.embedded ? 'embedded' : values.distributed ? 'distributed' : undefined;
    return { rounds: Number(values.rounds), firstSeed: Number(values.seed), only };
  } catch (error) {
    console.error(`${(error as Error).message}\n${USAGE}`);
    process.exit(2);
  }
}

function tally(names: readonly string[]): string[] {
  return [...new Set(names)].sort().map((name) => `${names.filter((other) => other === name).length} × ${name}`);
}

function since(start: number): string {
  return `${Math.round((performance.now() - start) / 1000)} s`;
}
