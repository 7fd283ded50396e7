import { setTimeout as sleep } from 'node:timers/promises';
import type { Koha, KohaFault, Server, TcpProxy } from '@accession/testing/standalone';
import type { Dice } from '../dice.ts';

export interface Targets {
  readonly koha: Koha;
  readonly solr: Server<'solr'>;
  readonly solrProxy: TcpProxy;
  /** The load whose changes the forwarder is about to send. */
  readonly loaded: Promise<unknown>;
  killForwarder(): Promise<void>;
}

/** Less than the `timeout` in Koha's file, which is how long the forwarder allows Koha for a request. */
const KOHA_STALL_MS = 500;
const QUIET_MS = 2000;

const KOHA_FAULTS: Readonly<Record<string, KohaFault>> = {
  'Koha loses an answer': { reply: 'cut', commits: true },
  'Koha loses a request': { reply: 'cut' },
  'Koha commits late': { reply: 'cut', commits: true, delayMs: KOHA_STALL_MS },
  'Koha fails after its commit': { reply: { status: 500, body: { error: 'No index' } }, commits: true },
};

/** Each waits for its moment, and tells whether the forwarder was at work on its target then. */
const FAULTS: Readonly<Record<string, (targets: Targets, dice: Dice) => Promise<boolean>>> = {
  async 'kill while Koha stalls'(targets, dice) {
    const hit = await atKohaWrite(targets, dice, { delayMs: KOHA_STALL_MS });
    await targets.killForwarder();
    return hit;
  },
  async 'kill while sending to Solr'(targets, dice) {
    const hit = await atSolrTraffic(targets);
    await sleep(dice.below(60));
    await targets.killForwarder();
    return hit;
  },
  async 'kill while Solr stalls'(targets, dice) {
    const hit = await atSolrTraffic(targets);
    await sleep(dice.below(30));
    targets.solrProxy.stall(dice.oneOf(['all', 'replies']));
    await sleep(300);
    await targets.killForwarder();
    targets.solrProxy.resume();
    return hit;
  },
  async 'Koha restarts'(targets, dice) {
    const { koha } = targets;
    const hit = await atKohaWrite(targets, dice, { delayMs: 50 });
    await koha.stop();
    await sleep(dice.below(300));
    await koha.start();
    return hit;
  },
  ...Object.fromEntries(
    Object.entries(KOHA_FAULTS).map(([name, fault]) => [
      name,
      (targets: Targets, dice: Dice) => atKohaWrite(targets, dice, fault),
    ]),
  ),
};

/** One of the two is always a kill. Gives the names of those that hit. */
export async function strike(targets: Targets, dice: Dice, restartsSolr: boolean): Promise<string[]> {
  const names = Object.keys(FAULTS);
  const drawn = [
    dice.oneOf(names.filter((name) => name.startsWith('kill'))),
    dice.oneOf(names.filter((name) => name.startsWith('Koha'))),
  ];
  const restarted = restartsSolr && atSolrTraffic(targets).then(() => targets.solr.restart());
  const hits: string[] = [];
  for (const name of drawn) if (await FAULTS[name]?.(targets, dice)) hits.push(name);
  await restarted;
  return restartsSolr ? [...hits, 'Solr restarts'] : hits;
}

async function atKohaWrite({ koha, loaded }: Targets, dice: Dice, fault: KohaFault): Promise<boolean> {
  let left = 1 + dice.below(6);
  koha.fault = ({ method }) => (method !== 'GET' && --left === 0 ? fault : undefined);
  const hit = await comesAbout(loaded, () => left <= 0);
  koha.fault = undefined;
  return hit;
}

function atSolrTraffic({ solrProxy: proxy, loaded }: Targets): Promise<boolean> {
  const before = proxy.bytes().toServer;
  return comesAbout(loaded, () => proxy.bytes().toServer > before);
}

/** It gives up a short while after the load has ended. */
async function comesAbout(loaded: Promise<unknown>, condition: () => boolean): Promise<boolean> {
  let end = Number.POSITIVE_INFINITY;
  void Promise.allSettled([loaded]).then(() => {
    end = performance.now() + QUIET_MS;
  });
  for (; performance.now() < end; await sleep(2)) if (condition()) return true;
  return false;
}
