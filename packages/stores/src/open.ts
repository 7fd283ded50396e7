import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parsed, type Settings, setting } from '@accession/config';
import { dataFolder, dataSettings } from '@accession/disk';
import { type JobStore, openSqliteJobStore } from '@accession/jobs';
import { type Opening, watched } from '@accession/service';

// Not `url`: a list of hosts is no URL to the standard parser.
const mongoUri = parsed('a URL that begins with mongodb:// or mongodb+srv://', (text) =>
  /^mongodb(\+srv)?:\/\/\S+$/.test(text) ? text : undefined,
);
const databaseName = parsed('a name of letters, digits, _ and -', (text) =>
  /^[\w-]{1,63}$/.test(text) ? text : undefined,
);

export const jobStoreSettings = {
  ...dataSettings,
  MONGO_URI: setting(mongoUri, {
    about: 'Keeps jobs and the ledger in MongoDB, and not in the data folder.',
    example: 'mongodb://localhost:27017',
  }),
  MONGO_DATABASE: setting(databaseName, {
    about: 'The MongoDB database. A database name in `MONGO_URI` is ignored.',
    default: 'rest-api',
  }),
};

type JobStoreSettings = Settings<typeof jobStoreSettings>;

export async function openJobStore(settings: JobStoreSettings, opening: Opening): Promise<JobStore> {
  if (settings.MONGO_URI === undefined) return openSqliteJobStore(embeddedPath(settings));
  const { MONGO_URI: uri, MONGO_DATABASE: database } = settings;
  const store = Promise.all([import('@accession/jobs/mongodb'), import('@accession/melinda/mongodb')]).then(
    ([{ openMongoJobStore }, { JobCollections }]) =>
      openMongoJobStore({ uri, database }, (connection) => new JobCollections(connection), opening),
  );
  return watched(opening, 'MongoDB', store, (jobs) => jobs.list({ last: 1 }));
}

/** For those who only read: it makes no store where there is none. */
export async function openExistingJobStore(
  settings: JobStoreSettings,
  opening: Opening,
): Promise<JobStore | undefined> {
  return settings.MONGO_URI !== undefined || existsSync(embeddedPath(settings))
    ? openJobStore(settings, opening)
    : undefined;
}

function embeddedPath(settings: JobStoreSettings): string {
  return join(dataFolder(settings.ACCESSION_DATA).state, 'jobs.sqlite');
}
