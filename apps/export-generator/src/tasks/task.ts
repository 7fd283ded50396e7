import { hash } from 'node:crypto';
import type { Withdrawn } from '../publishing/export-folder.ts';
import type { Manifest } from '../publishing/manifest.ts';

/*
 * A task is `busy` while its export runs, and then `success`. After a failure it is `scheduled` until the next
 * retry, or `failed` if none is left. One whose service was stopped or killed is `canceled`. `success`, `failed`
 * and `canceled` are final, but see `awaitsRetry`. The words are those of the model in the store.
 */
export type TaskStatus = 'busy' | 'scheduled' | 'success' | 'failed' | 'canceled';

export const STATUS_BASE = 'http://redpencil.data.gift/id/concept/JobStatus/';

/** What the HTTP API calls each status, as did the model of 0.x. */
export const STATUS_WORDS: Readonly<Record<TaskStatus, string>> = {
  busy: 'ongoing',
  scheduled: 'ongoing',
  success: 'done',
  failed: 'failed',
  canceled: 'cancelled',
};

export interface Task {
  readonly id: string;
  readonly uri: string;
  /** The IRI of the `cogs:Job` that it is the one task of. */
  readonly job: string;
  readonly status: TaskStatus;
  readonly retries: number;
  /** Why its last try failed. */
  readonly error: string | null;
  readonly created: string;
  readonly modified: string;
}

/** The tasks of one operation. Every write may be repeated. */
export interface TaskStore {
  add(task: Task): Promise<void>;
  get(id: string): Promise<Task | undefined>;
  /** Oldest first. One whose last `save` was cut short is listed under its old status too, until it is saved again. */
  list(status: TaskStatus): Promise<Task[]>;
  /** Its dumps, if it has any, are registered in the same write as its status. */
  save(task: Task, manifest?: Manifest): Promise<void>;
  /** The names of the dumps that `save` or `migrate` has registered, where the store keeps those. */
  registered(): Promise<string[]>;
  /** Forgets these dumps, and the tasks that ended before that moment and have no dump left. */
  forget(names: readonly string[], moment: string): Promise<void>;
  /** Forgets these dumps and their tasks. */
  withdraw(withdrawn: Withdrawn): Promise<void>;
  close(): Promise<void>;
}

export function newTask(id: string, created: string): Task {
  const uri = `http://redpencil.data.gift/id/task/${encodeURIComponent(id)}`;
  const job = `http://redpencil.data.gift/id/job/${uuidOf(id, 'job')}`;
  return { id, uri, job, status: 'busy', retries: 0, error: null, created, modified: created };
}

/** Whether Accession made the task, and not the original service. */
export function isOwn(task: Task): boolean {
  return task.job === newTask(task.id, task.created).job;
}

/** The original calls a task failed between its retries too. One that `migrate` brought from it has no error. */
export function awaitsRetry(task: Task, mostRetries: number): boolean {
  if (task.status !== 'failed') return task.status === 'scheduled';
  return task.retries < mostRetries && (!isOwn(task) || task.error === null);
}

/** A UUID that is the same each time, so that a repeated write makes nothing new. */
export function uuidOf(id: string, role: string): string {
  return hash('sha256', `${role} ${id}`).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-8$3-a$4-$5');
}
