/*
 * A follower of the feed, run in a round's folder as `main.ts BEGIN_AT END_AT`. It waits until the feed has reached the
 * first position, and ends once it has saved the second.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import { catalogueSettings, openCatalogue } from '@accession/catalogue';
import { readSettings } from '@accession/config';
import { findFollower, saveFollower } from '@accession/jobs';
import { createLogger } from '@accession/logger';
import { jobStoreSettings, openJobStore } from '@accession/stores';
import { FOLLOWER, openCopy } from './copy.ts';

const CHANGES_A_SAVE = 25;
const POLL_MS = 20;

const [beginAt = 0, endAt = 0] = process.argv.slice(2).map(Number);
// biome-ignore lint/style/noProcessEnv: it is a program of its own, set up like the services
const settings = readSettings({ ...jobStoreSettings, ...catalogueSettings }, [process.env]);
const log = createLogger(FOLLOWER, { level: 'warn' });
const opening = { log, signal: new AbortController().signal, patienceMs: Number.POSITIVE_INFINITY };
const [jobs, catalogue] = [await openJobStore(settings, opening), await openCatalogue(settings, opening)];
const copy = openCopy('.');

while ((await jobs.feed.head()) < beginAt) await sleep(POLL_MS);
let position = await startFollowing();
copy.run('INSERT INTO starts VALUES (?)', position);

while (position < endAt) {
  const after = position;
  for await (const change of jobs.feed.read({ after, until: after + CHANGES_A_SAVE, withTexts: true })) {
    position = change.position;
    copy.run('INSERT INTO changes VALUES (?, ?)', position, JSON.stringify(change));
    await keep(change.source, change.id, change.status === 'deleted' ? null : (change.after ?? ''));
  }
  if (position === after) await sleep(POLL_MS);
  else await saveFollower(jobs, { name: FOLLOWER, position, needsTexts: true });
}
await Promise.all([jobs.close(), catalogue.close()]);

/** It takes its time, so that loading goes on during a snapshot, and a kill falls between two saves. */
async function keep(source: string, id: string, text: string | null): Promise<void> {
  if (text === null) copy.run('DELETE FROM records WHERE source = ? AND id = ?', source, id);
  else copy.run('INSERT OR REPLACE INTO records VALUES (?, ?, ?)', source, id, text);
  await sleep(2);
}

/**
 * Returns the position to go on from. A new follower first copies the catalogue, and loading need not stop for that.
 * A chunk is loaded before it is committed, so the copy has every change up to the position, and any later change that
 * it has comes again in the feed.
 */
async function startFollowing(): Promise<number> {
  const known = await findFollower<'snapshot'>(jobs, FOLLOWER);
  if (known && known.state !== 'snapshot') return known.position;
  // A copy that broke off keeps its position. Otherwise the follower would miss the deletion of a record that it copied.
  const follower = { name: FOLLOWER, position: known?.position ?? (await jobs.feed.head()), needsTexts: true };
  await saveFollower(jobs, { ...follower, state: 'snapshot' });
  for await (const { source, id, text } of catalogue.records()) await keep(source, id, text);
  await saveFollower(jobs, follower);
  return follower.position;
}
