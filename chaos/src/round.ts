import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkApi } from './checks/api.ts';
import { checkCatalogue } from './checks/catalogue.ts';
import { checkDumps } from './checks/dumps.ts';
import { checkFeed } from './checks/feed.ts';
import { checkRejects, checkStrays } from './checks/files.ts';
import { checkLedger, readLedger } from './checks/ledger.ts';
import { followUnderFaults } from './faults/following.ts';
import { runUnderFaults } from './faults/one-command.ts';
import { serveUnderFaults } from './faults/services.ts';
import { type Scene, setScene } from './scene.ts';
import type { Servers } from './stores/distributed.ts';

export interface RoundResult {
  readonly kind: 'embedded run' | 'embedded services' | 'distributed';
  readonly records: number;
  readonly hits: readonly string[];
  readonly problems: readonly string[];
  /** Where a failed round's deliveries, log and data folder are kept. */
  readonly folder: string;
}

/** With servers, the round is a distributed one. */
export async function playRound(seed: number, servers?: Servers): Promise<RoundResult> {
  const kind = servers ? 'distributed' : seed % 5 === 3 ? 'embedded services' : 'embedded run';
  const scene = await setScene(seed, servers);
  const problems: string[] = [];
  const note = (error: unknown): void => void problems.push(String(error));
  const loading = (kind === 'embedded run' ? runUnderFaults(scene) : serveUnderFaults(scene)).catch(note);
  await Promise.all([loading, followUnderFaults(scene, loading).catch(note)]);
  await followAdvice(scene).catch(note);
  await check(scene).then((found) => problems.push(...found), note);
  await scene.close(problems.length > 0);
  const records = scene.expected.flatMap(({ outcomes }) => outcomes).length;
  return { kind, records, hits: scene.hits, problems, folder: scene.folder };
}

/** A rejects file that found no room is written by the command that the log then names. */
async function followAdvice({ folder, start }: Scene): Promise<void> {
  const jobs = readFileSync(join(folder, 'log'), 'utf8').match(/(?<=accession jobs )\w+(?=\\?" tries again)/g);
  for (const job of new Set(jobs)) await start('cli', ['jobs', job]);
}

/** All that is not as the deliveries say it must be. */
export async function check(scene: Scene): Promise<string[]> {
  const ledger = await readLedger(scene);
  return [
    ...checkStrays(scene),
    ...checkLedger(scene, ledger),
    ...checkRejects(scene),
    ...(await checkCatalogue(scene)),
    ...checkDumps(scene, ledger),
    ...(await checkApi(scene, ledger)),
    ...(await checkFeed(scene, ledger)),
    ...(await checkByCommand(scene)),
  ];
}

async function checkByCommand({ start }: Scene): Promise<string[]> {
  const { status, signal, stdout, stderr } = await start('cli', ['check']);
  return status === 0 ? [] : [`accession check ended with ${signal ?? status}: ${stdout}${stderr}`];
}
