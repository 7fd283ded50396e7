import { setTimeout as sleep } from 'node:timers/promises';
import type { Dice } from '../dice.ts';
import type { Scene } from '../scene.ts';
import type { Link } from '../stores/stores.ts';
import type { Crew, Service } from './crew.ts';
import { NO_ROOM } from './disk.ts';
import { chooseMoment, type Moment, type Place } from './moments.ts';

export interface Fault {
  readonly moment: Moment;
  /** Resolves once the fault is over. */
  strike(): Promise<void>;
}

const WRITES_TO: Record<Service, readonly Place[]> = {
  extractor: ['queue'],
  importer: ['catalogue', 'jobs'],
  'export-generator': ['exports'],
  stasher: ['storage'],
};
const VICTIMS: readonly Service[] = ['extractor', 'importer', 'importer', 'export-generator', 'stasher'];
// The last one outlasts a lease.
const STALLS_MS = [500, 1000, 2000, 7000];

/** The faults for one batch of deliveries. */
export function chooseFaults(scene: Scene, crew: Crew, dice: Dice): Fault[] {
  const ofProcesses = [kill, kill, shortage];
  const kinds = scene.stores.links.length === 0 ? ofProcesses : [...ofProcesses, cut, cut, stall, stall, restart];
  return Array.from({ length: 3 }, () => dice.oneOf(kinds)(scene, dice, crew));
}

function kill({ hit }: Scene, dice: Dice, crew: Crew): Fault {
  const [service, which] = [dice.oneOf(VICTIMS), dice.below(2)];
  return {
    moment: chooseMoment(dice, WRITES_TO[service]),
    async strike() {
      if (await crew.kill(service, which)) hit(`kill -9 of ${service}`);
    },
  };
}

function shortage({ disk, hit }: Scene, dice: Dice, crew: Crew): Fault {
  const room = dice.oneOf([0, 4096, 20_000]);
  return {
    moment: chooseMoment(dice),
    async strike() {
      // Filling the disk would wake a frozen one.
      const processes = crew.awake;
      const logged = processes.map((running) => running.stderr().length);
      disk.fill(processes, room);
      await sleep(1500);
      disk.free(processes);
      // A write that failed at the last moment has yet to be logged.
      await sleep(300);
      if (processes.some((running, at) => NO_ROOM.test(running.stderr().slice(logged[at])))) hit(disk.shortage);
    },
  };
}

function cut(scene: Scene, dice: Dice): Fault {
  const refusedMs = dice.oneOf([0, 1000]);
  return onLink(scene, dice, async ({ name, proxy }) => {
    if (proxy.connections() > 0) scene.hit(`cut connection to ${name}`);
    proxy.refuse();
    await sleep(refusedMs);
    proxy.resume();
  });
}

/** A stall that ends in a cut loses answers to requests that the server has carried out. */
function stall(scene: Scene, dice: Dice): Fault {
  const [what, ms, endsInCut] = [dice.oneOf(['all', 'replies'] as const), dice.oneOf(STALLS_MS), dice.below(2) === 0];
  return onLink(scene, dice, async ({ name, proxy }) => {
    proxy.stall(what);
    await sleep(ms);
    if (proxy.connections() > 0) scene.hit(`stalled connection to ${name}`);
    if (endsInCut) proxy.cut();
    proxy.resume();
  });
}

function restart(scene: Scene, dice: Dice): Fault {
  return onLink(scene, dice, async ({ name, server }) => {
    scene.hit(`kill -9 and restart of ${name}`);
    await server.restart();
  });
}

function onLink({ stores }: Scene, dice: Dice, strike: (link: Link) => Promise<void>): Fault {
  const link = dice.oneOf(stores.links);
  return { moment: chooseMoment(dice, [link.place]), strike: () => strike(link) };
}
