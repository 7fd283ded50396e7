import { checkApi } from './checks/api.ts';
import { checkCatalogue } from './checks/catalogue.ts';
import { checkDumps } from './checks/dumps.ts';
import { checkRejects, checkStrays } from './checks/files.ts';
import { checkLedger, readLedger } from './checks/ledger.ts';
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
  const fail = (error: unknown): string[] => [String(error)];
  const play = kind === 'embedded run' ? runUnderFaults : serveUnderFaults;
  problems.push(...(await play(scene).then(() => [], fail)), ...(await check(scene).catch(fail)));
  await scene.close(problems.length > 0);
  const records = scene.expected.flatMap(({ outcomes }) => outcomes).length;
  return { kind, records, hits: scene.hits, problems, folder: scene.folder };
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
  ];
}
