/* `reapply` and `remove` have no queue. They walk through all that the source has, less what has an outcome already. */
import { agencyOf, type ExistingRecord, marcIn, needsNewKeys, newestText } from '@accession/decisions';
import { earlierJobs, type Incoming, type Job, requestOf } from '@accession/jobs';
import { identityBy, isChosenKey } from '@accession/records';
import { profileFrom } from '@accession/sources';
import { type ScratchMap, ScratchMaps } from '../scratch-maps.ts';
import { DeletionExamples, requireGuardPassed } from './deletion-guard.ts';
import { ExistingRecords, type Stores } from './existing-records.ts';

export async function* actionsOnWholeSource(stores: Stores, scratch: string, job: Job): AsyncIterable<Incoming> {
  const existing = await ExistingRecords.of(stores, job.source);
  const maps = await ScratchMaps.open(scratch);
  try {
    const done = maps.newRecordMap<true>();
    if (job.origin.kind === 'reapply' && job.counts.read === 0) await requireFewDeletions(existing, job);
    const newKeys = job.origin.kind === 'reapply' ? new NewKeys(job, existing, maps) : undefined;
    const isIdNew = needsNewKeys(requestOf(job).profile?.id, await earlierJobs(stores.jobs, job));
    for await (const outcome of stores.jobs.ledger.outcomes(job.id)) done.set(outcome, true);
    let sequence = job.counts.read;
    for await (const record of existing.all()) {
      const key = { format: record.format, id: record.id };
      if (done.get(key)) continue;
      done.set(key, true);
      const action = { sequence: ++sequence, position: { entry: null, number: sequence, held: true }, key } as const;
      const { match, refusal } = (await newKeys?.of(record)) ?? {};
      // A record that can get no new key is rejected once. From then on it follows the rules under its old key.
      if (refusal && isIdNew) yield { ...action, kind: 'rejected', reason: refusal };
      else yield newKeys ? { ...action, kind: 'reapplication', match } : { ...action, kind: 'removal' };
    }
  } finally {
    maps.close();
  }
}

/** Applies the guard on deletions to what the rules would skip, before the reapply has changed anything. */
async function requireFewDeletions(existing: ExistingRecords, job: Job): Promise<void> {
  const { profile, allow } = requestOf(job);
  const editor = profile && (await profileFrom(profile)).editor;
  if (!editor?.canSkip || allow.includes('deletions')) return;
  const absence = { held: 0, absent: 0, withdrawn: 0, unidentified: 0 };
  const examples = new DeletionExamples();
  for await (const record of existing.all()) {
    if (record.text === null) continue;
    absence.held += 1;
    if (record.format !== 'marc' || editor.edit(marcIn({ text: newestText(record) })).kind !== 'skipped') continue;
    absence.withdrawn += 1;
    examples.add(record);
  }
  requireGuardPassed(job, absence, examples);
}

type KeyWithAgency = [match: string, agency: string | null];

/** The match keys that records get after a change of `id`. No two may get the same. */
class NewKeys {
  readonly #fields: readonly string[] | undefined;
  readonly #existing: ExistingRecords;
  /** For each new key, the record that gets it. */
  readonly #owners: ScratchMap<KeyWithAgency, string>;
  #hasOwners = false;

  constructor(job: Job, existing: ExistingRecords, maps: ScratchMaps) {
    this.#fields = requestOf(job).profile?.id;
    this.#existing = existing;
    this.#owners = maps.newMap();
  }

  /** The record's new key, or why it can get none. A record that keeps its key gets neither. */
  async of(record: ExistingRecord): Promise<{ readonly match?: string; readonly refusal?: string }> {
    const match = this.#matchOf(record);
    if (match === record.keys.match) return {};
    const stays = 'so it stays as it is, and deliveries will not find it';
    if (match === undefined) return { refusal: `it has no ${this.#fields?.join(' or ')} to be known by, ${stays}` };
    if (!this.#hasOwners) await this.#noteOwners();
    const owner = this.#owners.get(this.#keyWithAgency(record, match)) ?? record.id;
    return owner === record.id
      ? { match }
      : { refusal: `under the new id it is the same record as ${owner}, ${stays}` };
  }

  /** A record that has the key already owns it, and otherwise the first that would get it. */
  async #noteOwners(): Promise<void> {
    for await (const record of this.#existing.all()) {
      const match = this.#matchOf(record);
      if (match === undefined) continue;
      const key = this.#keyWithAgency(record, match);
      if (match === record.keys.match || !this.#owners.get(key)) this.#owners.set(key, record.id);
    }
    this.#hasOwners = true;
  }

  #matchOf(record: ExistingRecord): string | undefined {
    if (record.format !== 'marc' || !(this.#fields || isChosenKey(record.keys.match))) return record.keys.match;
    return identityBy(marcIn({ text: newestText(record) }), this.#fields)?.match;
  }

  /** Records with one 001 and different 003s share their key, and are still told apart. */
  #keyWithAgency(record: ExistingRecord, match: string): KeyWithAgency {
    const agency = isChosenKey(match) ? undefined : agencyOf({ id: record.id, text: newestText(record) });
    return [match, agency ?? null];
  }
}
