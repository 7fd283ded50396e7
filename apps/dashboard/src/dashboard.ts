import type { Catalogue } from '@accession/catalogue';
import type { JobStore } from '@accession/jobs';
import type { Logger } from '@accession/logger';
import type { OaiProvider } from '@accession/oai';
import type { PublishFile, Publishing, Scope } from '@accession/publishing';
import type { Search } from '@accession/search';
import type { Monitor } from '@accession/service';
import type { Storage } from '@accession/storage';
import type { Uploads } from '@accession/uploads';
import type { HttpBindings } from '@hono/node-server';
import type { Context, Hono } from 'hono';
import type { DashboardSettings } from './settings.ts';

export interface DashboardAdapters {
  readonly jobs: JobStore;
  readonly query: Storage;
  /** Opens the catalogue for reading. There is none when records go to Aleph, or before an importer has made it. */
  readonly catalogue?: () => Promise<Catalogue | undefined>;
  readonly search: Search;
  readonly log: Logger;
  readonly monitor: Pick<Monitor, 'health' | 'metrics'>;
}

/** Everything that the routes work on. */
export interface Dashboard extends DashboardAdapters {
  readonly uploads: Uploads;
  /** There is none when records go to Aleph. */
  readonly oai: OaiProvider | undefined;
  /** The folder of the dumps. */
  readonly exports: string;
  readonly settings: DashboardSettings;
  /** What publish.yaml says now. It throws a `UsageError`, which the public must not see, if the file is wrong. */
  publishing(): Promise<Publishing>;
}

export interface Env {
  Bindings: HttpBindings;
  Variables: {
    /** Who is asking, as far as `findWhoAsks` could tell. It is not set for an ordinary member of the public. */
    caller?: 'staff' | 'signed in' | 'too many tries' | 'no token set';
    /** What is open to anyone. It is not set while publish.yaml is missing or wrong. */
    public?: { readonly file: PublishFile; readonly scope: Scope };
    /** Why publish.yaml is wrong. Only staff may read it. */
    publishFault?: string;
  };
}

export type Routes = Hono<Env>;
export type Exchange = Context<Env>;
