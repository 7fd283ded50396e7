import type { JobStore } from '@accession/jobs';
import type { Logger } from '@accession/logger';
import type { Monitor } from '@accession/service';
import type { Storage } from '@accession/storage';
import type { Uploads } from '@accession/uploads';
import type { HttpBindings } from '@hono/node-server';
import type { Context, Hono } from 'hono';
import type { DashboardSettings } from './settings.ts';

export interface DashboardAdapters {
  readonly jobs: JobStore;
  readonly query: Storage;
  readonly log: Logger;
  readonly monitor: Pick<Monitor, 'health' | 'metrics'>;
}

/** Everything that the routes work on. */
export interface Dashboard extends DashboardAdapters {
  readonly uploads: Uploads;
  /** The folder of the dumps. */
  readonly exports: string;
  readonly settings: DashboardSettings;
}

export interface Env {
  Bindings: HttpBindings;
  Variables: { hasSession?: true };
}

export type Routes = Hono<Env>;
export type Exchange = Context<Env>;
