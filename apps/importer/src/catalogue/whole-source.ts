/* `reapply` and `remove` have no queue. They walk through all that the source has, less what has an outcome already. */
import { agencyOf, type Known, marcIn, needsNewKeys, newestText } from '@accession/decisions';
import { earlierJobs, type Incoming, type Job, requestOf } from '@accession/jobs';
import { identityBy, isChosenKey } from '@accession/records';
import { profileFrom } from '@accession/sources';
import { RecordKeys } from '../record-keys.ts';
import { requirePassed } from './absent.ts';
import { KnownRecords, type Stores } from './known.ts';
import { FirstToGo } from './spared.ts';

export async function* visitsToWholeSource(stores: Stores, scratch: string, job: Job): AsyncIterable<Incoming> {
  const known = await KnownRecords.of(stores, job.source);
  const [visited, owners] = [await RecordKeys.open(scratch), await RecordKeys.open(scratch)];
  try {
    if (job.origin.kind === 'reapply' && job.counts.read === 0) await requireFewDeletions(known, job);
    const newKeys = job.origin.kind === 'reapply' ? new NewKeys(job, known, owners) : undefined;
    const isIdNew = needsNewKeys(requestOf(job).profile?.id, await earlierJobs(stores.jobs, job));
    for await (const outcome of stores.jobs.ledger.outcomes(job.id)) visited.set(outcome, job.id);
    let sequence = job.counts.read;
    for await (const record of known.all()) {
      const key = { format: record.format, id: record.id };
      if (visited.get(key)) continue;
      visited.set(key, job.id);
      const visit = { sequence: ++sequence, position: { entry: null, number: sequence, held: true }, key } as const;
      const { match, refusal } = (await newKeys?.of(record)) ?? {};
      // A record that can get no new key is rejected once. From then on it follows the rules under its old key.
      if (refusal && isIdNew) yield { ...visit, kind: 'rejected', reason: refusal };
      else yield newKeys ? { ...visit, kind: 'reapplication', match } : { ...visit, kind: 'removal' };
    }
  } finally {
    visited.close();
    owners.close();
  }
}

/** It is asked before anything is changed. */
async function requireFewDeletions(known: KnownRecords, job: Job): Promise<void> {
  const { profile, allow } = requestOf(job);
  const editor = profile && (await profileFrom(profile)).editor;
  if (!editor?.canSkip || allow.includes('deletions')) return;
  const absence = { held: 0, absent: 0, withdrawn: 0, blind: 0 };
  const going = new FirstToGo();
  for await (const record of known.all()) {
    if (record.text === null) continue;
    absence.held += 1;
    if (record.format !== 'marc' || editor.edit(marcIn({ text: newestText(record) })).kind !== 'skipped') continue;
    absence.withdrawn += 1;
    going.add(record);
  }
  requirePassed(job, absence, going);
}

/** The match keys that records get after a change of `id`. No two may get the same. */
class NewKeys {
  readonly #fields: readonly string[] | undefined;
  readonly #known: KnownRecords;
  /** For each new key, the record that gets it. */
  readonly #owners: RecordKeys;
  #hasOwners = false;

  constructor(job: Job, known: KnownRecords, owners: RecordKeys) {
    this.#fields = requestOf(job).profile?.id;
    this.#known = known;
    this.#owners = owners;
  }

  /** Gives neither where the record keeps its key. */
  async of(record: Known): Promise<{ readonly match?: string; readonly refusal?: string }> {
    const match = this.#matchOf(record);
    if (match === record.keys.match) return {};
    const stays = 'so it stays as it is, and deliveries will not find it';
    if (match === undefined) return { refusal: `it has no ${this.#fields?.join(' or ')} to be known by, ${stays}` };
    if (!this.#hasOwners) await this.#noteOwners();
    const owner = this.#owners.get(this.#claimOf(record, match)) ?? record.id;
    return owner === record.id
      ? { match }
      : { refusal: `under the new id it is the same record as ${owner}, ${stays}` };
  }

  /** A record that has the key already owns it, and otherwise the first that would get it. */
  async #noteOwners(): Promise<void> {
    for await (const record of this.#known.all()) {
      const match = this.#matchOf(record);
      if (match === undefined) continue;
      const claim = this.#claimOf(record, match);
      if (match === record.keys.match || !this.#owners.get(claim)) this.#owners.set(claim, record.id);
    }
    this.#hasOwners = true;
  }

  #matchOf(record: Known): string | undefined {
    if (record.format !== 'marc' || !(this.#fields || isChosenKey(record.keys.match))) return record.keys.match;
    return identityBy(marcIn({ text: newestText(record) }), this.#fields)?.match;
  }

  /** Records with one 001 and different 003s share their key, and are still told apart. */
  #claimOf(record: Known, match: string): { format: null; id: string } {
    const agency = isChosenKey(match) ? undefined : agencyOf({ id: record.id, text: newestText(record) });
    return { format: null, id: JSON.stringify([match, agency]) };
  }
}
