import type { RunningApp } from '@accession/testing/standalone';
import type { Scene } from '../scene.ts';
import { today } from '../stores/stores.ts';
import { NO_ROOM } from './disk.ts';

export type Service = 'extractor' | 'importer' | 'export-generator' | 'stasher';

export const WATCH_SETTLE_MS = 1000;
export const LEASE_MS = 6000;

const SERVICES: readonly Service[] = ['extractor', 'importer', 'importer', 'export-generator', 'stasher'];
const EVERY_TWO_SECONDS = '*/2 * * * * *';
const STOP_WITHIN_MS = 60_000;

const ENV = {
  TARGET: 'catalogue',
  LEASE_SECONDS: String(LEASE_MS / 1000),
  POLL_WAIT_TIME: '300',
  WATCH_SETTLE_SECONDS: String(WATCH_SETTLE_MS / 1000),
  EXPORT_FILE_BASE: 'catalogue',
  EXPORT_CRON_PATTERN: EVERY_TWO_SECONDS,
  RETRY_CRON_PATTERN: EVERY_TWO_SECONDS,
  STASH_CRON_PATTERN: EVERY_TWO_SECONDS,
  PORT: '0',
};

interface Member {
  readonly service: Service;
  running: RunningApp;
}

/** The services, as processes of their own. */
export class Crew {
  readonly #scene: Scene;
  readonly #firstDay = today();
  readonly #members: Member[];
  #stashingUntil = today();
  #frozen: RunningApp | undefined;

  constructor(scene: Scene) {
    this.#scene = scene;
    this.#members = SERVICES.map((service) => ({ service, running: this.#start(service) }));
  }

  get processes(): RunningApp[] {
    return this.#members.map(({ running }) => running);
  }

  get awake(): RunningApp[] {
    return this.processes.filter((running) => running !== this.#frozen);
  }

  /** Whether each has logged that it is at work. */
  get isUp(): boolean {
    return this.processes.every((running) => /watching|waiting for jobs|listening|stashing now/.test(running.stderr()));
  }

  /** Kills one of the service's processes that are not frozen; `which` picks it. Tells whether it was still alive. */
  async kill(service: Service, which: number): Promise<boolean> {
    const candidates = this.#members.filter((member) => member.service === service && member.running !== this.#frozen);
    const member = candidates[which % candidates.length] as Member;
    if (!member.running.running()) return false;
    await member.running.kill();
    member.running = this.#start(service);
    return true;
  }

  freeze(running: RunningApp): void {
    this.#frozen = running;
    running.signal('SIGSTOP');
  }

  wake(): void {
    this.#frozen?.signal('SIGCONT');
    this.#frozen = undefined;
  }

  /** Starts again those that ended for lack of room, as a supervisor would. No other fault may end a service. */
  async revive(): Promise<void> {
    // The stasher is told its last day when it starts.
    if (this.#stashingUntil !== today()) await this.kill('stasher', 0);
    for (const member of this.#members.filter(({ running }) => !running.running())) {
      const { status, signal, stderr } = await member.running;
      if (status !== 1 || !NO_ROOM.test(stderr.slice(-2000))) {
        throw new Error(`the ${member.service} ended by itself, with ${signal ?? status}: ${stderr.slice(-2000)}`);
      }
      member.running = this.#start(member.service);
    }
  }

  async stop(): Promise<void> {
    const hang = setTimeout(() => this.processes.map((running) => running.kill()), STOP_WITHIN_MS);
    await Promise.all(this.processes.map((running) => running.kill('SIGTERM'))).finally(() => clearTimeout(hang));
    for (const { service, running } of this.#members) {
      const { status, signal } = await running;
      if (status !== 0) throw new Error(`the ${service} was asked to stop, and ended with ${signal ?? status}`);
    }
  }

  #start(service: Service): RunningApp {
    if (service !== 'stasher') {
      return this.#scene.start(service, service === 'extractor' ? ['--records', '--watch'] : [], ENV);
    }
    this.#stashingUntil = today();
    return this.#scene.start(service, ['schedule', '--from', this.#firstDay, '--until', this.#stashingUntil], ENV);
  }
}
