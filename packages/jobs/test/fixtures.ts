import { randomUUID } from 'node:crypto';
import { NO_CONTENTS, newJob } from '../src/index.ts';

export const REQUEST = {
  source: 'vendor',
  target: 'catalogue',
  priority: 'bulk',
  operation: 'UPSERT',
  replace: false,
  complete: false,
  allow: [],
  dryRun: false,
};

export const CONTENTS = { ...NO_CONTENTS, entries: { read: 1, ignored: 1, ignoredNames: ['README.pdf'] } };

/** A delivery's job that is still being read. */
export function aJob(given = {}, { name = 'a.zip', inboxPath = undefined, ...identity } = {}) {
  const request = { ...REQUEST, ...given };
  const { replace, complete, allow, profile } = request;
  const origin = { kind: 'delivery', name, inboxPath, replace, complete, allow, profile, ...NO_CONTENTS };
  return newJob(request, origin, { id: randomUUID(), key: 'key', createdAt: new Date().toISOString(), ...identity });
}

export function aRow(sequence, status = 'created', more = {}) {
  const position = { entry: 'a.mrc', number: sequence };
  return { sequence, position, status, format: 'marc', id: `id${sequence}`, reason: null, notes: [], ...more };
}
