import { randomInt } from 'node:crypto';
import { parseArgs } from 'node:util';
import { type Server, startServer } from '@accession/testing/standalone';
import { playRound } from './round.ts';

const options = {
  rounds: { type: 'string', default: '10' },
  seed: { type: 'string', default: String(randomInt(1_000_000)) },
  'at-once': { type: 'string', default: '3' },
} as const;
const { values } = parseArgs({ options });
const [rounds, firstSeed, atOnce] = [Number(values.rounds), Number(values.seed), Number(values['at-once'])];
if (![rounds, firstSeed, atOnce].every(Number.isSafeInteger) || rounds < 1 || atOnce < 1) {
  console.error('usage: pnpm chaos:send [--rounds N] [--seed S] [--at-once N]');
  process.exit(2);
}

const seeds = Array.from({ length: rounds }, (_, index) => firstSeed + index);
let mongodb: Promise<Server<'mongodb'>> | undefined;
const hits = new Map<string, number>();
let failed = 0;

async function play(seed: number, solr: Server<'solr'>): Promise<void> {
  const [onMongo, restartsSolr] = [seed % 5 === 0, seed % 4 === 1];
  if (onMongo) mongodb ??= startServer('mongodb');
  const servers = { solr, mongodb: onMongo ? await mongodb : undefined };
  const began = performance.now();
  const round = await playRound(seed, servers, restartsSolr);
  const took = `${onMongo ? 'MongoDB' : 'embedded'}, ${Math.round((performance.now() - began) / 1000)} s`;
  console.log(`seed ${seed} ${round.problems.length === 0 ? 'ok' : 'FAILED'}: ${took}; ${round.hits.join(', ')}`);
  for (const hit of round.hits) hits.set(hit, (hits.get(hit) ?? 0) + 1);
  if (round.problems.length === 0) return;
  failed += 1;
  for (const line of [...round.problems, `its log and data are in ${round.folder}`]) console.log(`  ${line}`);
}

/** A round spends much of its time waiting, so several go side by side. Each needs a Solr that it may restart. */
async function playOneAfterAnother(): Promise<void> {
  const solr = await startServer('solr');
  for (let seed = seeds.shift(); seed !== undefined; seed = seeds.shift()) await play(seed, solr);
  await solr.stop();
}

await Promise.all(Array.from({ length: Math.min(atOnce, rounds) }, playOneAfterAnother));
await (await mongodb)?.stop();

console.log(`\n${rounds - failed} of ${rounds} rounds passed, from seed ${firstSeed}. Faults that hit:`);
for (const [name, count] of [...hits].sort()) console.log(`  ${count} × ${name}`);
process.exitCode = failed === 0 ? 0 : 1;
