import type { AppResult, RunningApp } from '@accession/testing/standalone';
import { type Dice, diceFor } from '../dice.ts';
import type { ExpectedJob } from '../input/model.ts';
import type { Scene } from '../scene.ts';
import { NO_ROOM } from './disk.ts';
import { chooseMoment } from './moments.ts';

const HANG_MS = 120_000;

/** Gives each delivery to `accession run`: once or twice with a fault, and then until the command has finished. */
export async function runUnderFaults(scene: Scene): Promise<void> {
  for (const job of scene.expected) {
    const dice = diceFor(scene.seed, job.delivery.name);
    const status = job.outcomes.some(({ status }) => status === 'rejected') ? 3 : 0;
    let result: AppResult | undefined;
    for (let faults = 1 + dice.below(2); result?.status !== status; faults--) {
      const running = startRun(scene, job);
      const hang = setTimeout(() => running.signal('SIGTERM'), HANG_MS);
      const failed = faults > 0 && (await strike(scene, running, dice));
      result = await running.finally(() => clearTimeout(hang));
      if (failed || result.status === status) continue;
      throw new Error(`run ${job.delivery.name} ended with ${result.signal ?? result.status}: ${result.stderr}`);
    }
  }
}

export function startRun(scene: Scene, { delivery }: ExpectedJob): RunningApp {
  return scene.start('cli', ['run', delivery.name, '--source', delivery.source]);
}

/** Tells whether the fault hit. */
async function strike({ activity, disk, hit }: Scene, running: RunningApp, dice: Dice): Promise<boolean> {
  const [moment, kills, room] = [chooseMoment(dice), dice.below(3) > 0, dice.oneOf([0, 4096, 20_000, 200_000])];
  if (!(await activity.reach(moment, running))) return false;
  if (kills) {
    const killed = (await running.kill()).signal === 'SIGKILL';
    if (killed) hit('kill -9 of run');
    return killed;
  }
  disk.fill([running], room);
  const { status, stdout, stderr } = await running;
  disk.free([]);
  const stopped = status === 1 && NO_ROOM.test(stdout + stderr);
  if (stopped) hit(disk.shortage);
  return stopped;
}
