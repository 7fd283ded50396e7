import { randomInt } from 'node:crypto';
import { parseArgs } from 'node:util';
import { type Server, startServer } from '@accession/testing/standalone';
import { playRound } from './round.ts';

const options = {
  rounds: { type: 'string', default: '10' },
  seed: { type: 'string', default: String(randomInt(1_000_000)) },
} as const;
const { values } = parseArgs({ options });
const [rounds, firstSeed] = [Number(values.rounds), Number(values.seed)];
if (!Number.isSafeInteger(rounds) || rounds < 1 || !Number.isSafeInteger(firstSeed)) {
  console.error('usage: pnpm chaos:send [--rounds N] [--seed S]');
  process.exit(2);
}

const solr = await startServer('solr');
let mongodb: Server<'mongodb'> | undefined;
const hits = new Map<string, number>();
let failed = 0;
for (let seed = firstSeed; seed < firstSeed + rounds; seed++) {
  const [onMongo, restartsSolr] = [seed % 5 === 0, seed % 4 === 1];
  if (onMongo) mongodb ??= await startServer('mongodb');
  const began = performance.now();
  const round = await playRound(seed, { solr, mongodb: onMongo ? mongodb : undefined }, restartsSolr);
  const took = `${onMongo ? 'MongoDB' : 'embedded'}, ${Math.round((performance.now() - began) / 1000)} s`;
  console.log(`seed ${seed} ${round.problems.length === 0 ? 'ok' : 'FAILED'}: ${took}; ${round.hits.join(', ')}`);
  for (const hit of round.hits) hits.set(hit, (hits.get(hit) ?? 0) + 1);
  if (round.problems.length === 0) continue;
  failed += 1;
  for (const line of [...round.problems, `its log and data are in ${round.folder}`]) console.log(`  ${line}`);
}
await Promise.all([solr.stop(), mongodb?.stop()]);

console.log(`\n${rounds - failed} of ${rounds} rounds passed, from seed ${firstSeed}. Faults that hit:`);
for (const [name, count] of [...hits].sort()) console.log(`  ${count} × ${name}`);
process.exitCode = failed === 0 ? 0 : 1;
