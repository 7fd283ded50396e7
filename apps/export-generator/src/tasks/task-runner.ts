import { randomUUID } from 'node:crypto';
import { StoreAway } from '@accession/catalogue';
import type { Logger } from '@accession/logger';
import { type Publishing, readPublishing } from '@accession/publishing';
import { messageOf, retry } from '@accession/service';
import { type ExportAdapters, Exporter, type Registry, type Turn } from '../exporter.ts';
import { isMadeUnder, type Manifest } from '../publishing/manifest.ts';
import type { ServiceSettings } from '../settings.ts';
import { awaitsRetry, newTask, type Task, type TaskStore } from './task.ts';

export interface ServiceAdapters extends ExportAdapters {
  readonly tasks: TaskStore;
}

/** Runs one export at a time, each as a task. */
export class TaskRunner {
  readonly #exporter: Exporter;
  readonly #tasks: TaskStore;
  readonly #log: Logger;
  readonly #settings: ServiceSettings;
  readonly #signal: AbortSignal;
  /** From the moment that a task is asked for until it has ended. It never rejects. */
  #running: Promise<void> | undefined;
  #lastBegun: string | undefined;

  constructor(adapters: ServiceAdapters, settings: ServiceSettings, signal: AbortSignal) {
    this.#tasks = adapters.tasks;
    this.#log = adapters.log;
    this.#settings = settings;
    this.#signal = signal;
    this.#exporter = new Exporter(adapters, this.#registry(), settings, signal);
  }

  /** Clears up after a process that was killed or a scope that has narrowed, and checks the configuration. */
  async prepare(): Promise<void> {
    const publishing = await this.#exporter.inTurn(() => this.#retryWhileStoreIsAway(() => this.#recover()));
    await this.#retryWhileStoreIsAway(async () => (await this.#exporter.dumper(publishing)).check());
  }

  /** Whether `publish.yaml` or the scope has changed since the latest dumps were made. */
  async isPublishingChanged(): Promise<boolean> {
    return !isMadeUnder(await readPublishing(this.#settings), await this.#exporter.folder.latest());
  }

  /** Gives the new task as soon as it is stored, or `undefined` while an export runs. */
  start(): Promise<Task | undefined> {
    return this.#begin(async () => {
      const task = newTask(randomUUID(), new Date().toISOString());
      await this.#tasks.add(task);
      return task;
    });
  }

  /** Runs each task that waits for a retry once more. */
  async retryScheduled(): Promise<void> {
    const isDue = (task: Task): boolean => awaitsRetry(task, this.#settings.NUMBER_OF_RETRIES);
    const waiting = [...(await this.#tasks.list('failed')), ...(await this.#tasks.list('scheduled'))];
    for (const { id } of waiting.filter(isDue)) {
      const begun = await this.#begin(async () => {
        const task = await this.#tasks.get(id);
        return task && isDue(task) ? this.#save({ ...task, status: 'busy', retries: task.retries + 1 }) : undefined;
      });
      if (begun) await this.idle();
    }
  }

  /** A task is shown as ended only once its files are in order and the next can begin. */
  async find(id: string): Promise<Task | undefined> {
    const task = await this.#tasks.get(id);
    if (task?.status !== 'busy' && id === this.#lastBegun) await this.#running;
    return task;
  }

  async idle(): Promise<void> {
    await this.#running;
  }

  /** Resolves once the task is busy, and lets its export go on. */
  #begin(makeBusy: () => Promise<Task | undefined>): Promise<Task | undefined> {
    return new Promise((begun, failed) => {
      if (this.#running || this.#signal.aborted) return begun(undefined);
      this.#lastBegun = undefined;
      const work = async (): Promise<void> => {
        const turn = await this.#exporter.takeTurn();
        if (!turn) return begun(undefined);
        try {
          const publishing = await this.#recover();
          const task = await makeBusy();
          this.#lastBegun = task?.id;
          begun(task);
          if (task)
            await this.#run(turn, task, publishing).catch((err) => this.#log.error({ err }, 'a task was left busy'));
        } catch (error) {
          await this.#exporter.noteFailure(error);
          throw error;
        } finally {
          await turn.release();
        }
      };
      this.#running = work()
        .catch(failed)
        .finally(() => {
          this.#running = undefined;
        });
    });
  }

  async #run(turn: Turn, task: Task, publishing: Publishing): Promise<void> {
    this.#log.info({ task: task.id, retries: task.retries }, 'exporting');
    try {
      const manifest = { ...(await this.#exporter.write(publishing)), task: task.id };
      await this.#exporter.publish(turn, manifest);
      await this.#exporter.noteSuccess();
      this.#log.info({ task: task.id, files: this.#exporter.pathsOf(manifest) }, 'exported');
    } catch (error) {
      this.#log.error({ task: task.id }, `the export failed: ${messageOf(error)}`);
      // It may have failed after its dumps were registered. Then they stay, and the next export finishes publishing them.
      if ((await this.#retryWhileStoreIsAway(() => this.#tasks.get(task.id)))?.status === 'success') return;
      await this.#exporter.noteFailure(error);
      const status = this.#signal.aborted
        ? 'canceled'
        : task.retries < this.#settings.NUMBER_OF_RETRIES
          ? 'scheduled'
          : 'failed';
      await this.#save({ ...task, status, error: messageOf(error) });
    }
  }

  /** Cancels the tasks that are still busy. We have the turn, so the process that ran them has ended. */
  async #recover(): Promise<Publishing> {
    const publishing = await this.#exporter.prepareFolder();
    for (const task of await this.#tasks.list('busy')) {
      const error = 'the service ended while the export ran';
      await this.#save(task.status === 'busy' ? { ...task, status: 'canceled', error } : task);
    }
    return publishing;
  }

  #registry(): Registry {
    const taskOf = async ({ task }: Manifest): Promise<Task | undefined> =>
      task === undefined ? undefined : this.#retryWhileStoreIsAway(() => this.#tasks.get(task));
    return {
      isRegistered: async (manifest) => manifest.task === undefined || (await taskOf(manifest))?.status === 'success',
      register: async (manifest) => {
        const task = await taskOf(manifest);
        if (task?.status !== 'busy') throw new Error(`task ${manifest.task} was ended by another process`);
        await this.#save({ ...task, status: 'success', error: null }, manifest);
      },
      registered: () => this.#tasks.registered(),
      forget: (names, moment) => this.#tasks.forget(names, moment),
      withdraw: (withdrawn) => this.#tasks.withdraw(withdrawn).then(() => true),
    };
  }

  async #save(changed: Task, manifest?: Manifest): Promise<Task> {
    const task = { ...changed, modified: new Date().toISOString() };
    await this.#retryWhileStoreIsAway(() => this.#tasks.save(task, manifest));
    return task;
  }

  #retryWhileStoreIsAway<T>(work: () => Promise<T>): Promise<T> {
    const when = (error: unknown): boolean => error instanceof StoreAway;
    return retry(work, { forMs: Number.POSITIVE_INFINITY, when, signal: this.#signal });
  }
}
