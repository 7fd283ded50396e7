import { setTimeout as sleep } from 'node:timers/promises';
import type { RunningApp } from '@accession/testing/standalone';
import { diceFor } from '../dice.ts';
import { FOLLOWER } from '../follower/copy.ts';
import { expectedChanges } from '../input/model.ts';
import type { Scene } from '../scene.ts';
import { NO_ROOM } from './disk.ts';
import { chooseMoment } from './moments.ts';

const CATCH_UP_WITHIN_MS = 60_000;
/** About three exports, so that later jobs replace versions that the follower has yet to read. */
const MOST_LAG_SIGNS = 48;

/** Runs the follower beside the loading, kills it once or twice, and resolves when it has caught up. */
export function followUnderFaults(scene: Scene, loading: Promise<unknown>): Promise<void> {
  const tooLate = loading.then(async () => {
    await sleep(CATCH_UP_WITHIN_MS, undefined, { ref: false });
    throw new Error(`waited ${CATCH_UP_WITHIN_MS / 1000} s in vain until the follower has caught up`);
  });
  return Promise.race([follow(scene, loading), tooLate]);
}

export function startFollower(scene: Scene, beginAt = 0): RunningApp {
  return scene.start(FOLLOWER, [beginAt, expectedChanges(scene.expected).length].map(String));
}

async function follow(scene: Scene, loading: Promise<unknown>): Promise<void> {
  const dice = diceFor(scene.seed, FOLLOWER);
  const beginAt = dice.below(3) === 0 ? 0 : dice.below(Math.ceil(expectedChanges(scene.expected).length / 2));
  for (let kills = 1 + dice.below(2); ; kills--) {
    const [moment, lag] = [chooseMoment(dice, ['follower']), 1 + dice.below(MOST_LAG_SIGNS)];
    const running = startFollower(scene, beginAt);
    const isKilled = kills > 0 && (await scene.activity.reach(moment, running));
    const { status, signal, stderr } = await (isKilled ? running.kill() : running);
    if (status === 0) return;
    if (isKilled) scene.hit('kill -9 of follower');
    else if (!NO_ROOM.test(stderr)) throw new Error(`the follower ended with ${signal ?? status}: ${stderr}`);
    await scene.activity.reach({ place: 'exports', signs: lag }, loading);
    await prune(scene);
  }
}

async function prune({ start, hit }: Scene): Promise<void> {
  const { status, signal, stdout, stderr } = await start('cli', ['prune', '--before', '2999-01-01']);
  if (status !== 0 && !NO_ROOM.test(stderr)) throw new Error(`prune ended with ${signal ?? status}: ${stderr}`);
  if (stdout.includes('still to be sent on')) hit('prune while the follower lags');
}
