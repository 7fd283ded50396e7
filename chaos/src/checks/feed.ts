import type { FeedChange } from '@accession/jobs';
import { collect } from '@accession/testing/standalone';
import { openCopy } from '../follower/copy.ts';
import { SOURCES, titleIn } from '../input/deliveries.ts';
import { expectedChanges, iriOf } from '../input/model.ts';
import type { Scene } from '../scene.ts';
import { withJobStore } from '../stores/ledger.ts';
import { compare, listed } from './compare.ts';
import { jobFor, type LedgerJob } from './ledger.ts';

/** The feed has each change once, with no gap, and each record's changes in order. Its follower has got just those. */
export async function checkFeed(scene: Scene, ledger: readonly LedgerJob[]): Promise<string[]> {
  const feed = await withJobStore(scene, (jobs) => collect(jobs.feed.read({ after: 0 })));
  const expected = expectedChanges(scene.expected).map((change) => ({
    ...change,
    job: jobFor(ledger, change.model)?.id,
  }));
  const titleOf = ({ job, source, id }: FeedChange): string | undefined =>
    expected.find((change) => change.job === job && change.id === id)?.model.after.get(iriOf(source, id));
  const misplaced = feed.filter(({ position }, at) => position !== at + 1).map(({ position }) => String(position));
  return [
    ...compare('the feed', inTurn(feed), inTurn(expected)),
    ...listed('the feed has positions out of turn,', misplaced),
    ...checkFollower(
      scene,
      feed.map((change) => lineOf(change, titleOf(change))),
    ),
  ];
}

/** Each line says which of its record's changes it is. */
function inTurn(changes: readonly Partial<Record<'job' | 'source' | 'id' | 'status', string>>[]): string[] {
  return changes.map(({ job, source, id, status }, at) => {
    const earlier = changes.slice(0, at).filter((other) => other.source === source && other.id === id);
    return `change ${earlier.length + 1} of ${source} ${id}: ${status} by ${job}`;
  });
}

function checkFollower({ folder, expected }: Scene, feed: readonly string[]): string[] {
  const copy = openCopy(folder);
  const start = copy.get<[number]>('SELECT position FROM starts ORDER BY rowid')?.[0] ?? 0;
  const got = copy.all<[string]>('SELECT change FROM changes').map(([text]): FeedChange => JSON.parse(text));
  const records = copy.all<[string, string, string]>('SELECT source, id, text FROM records');
  copy.close();

  // A change may come again after a kill. If it then differs, it makes a line too many.
  const lines = new Set(got.map((change) => lineOf(change, change.after && titleIn(change.after))));
  const held = SOURCES.flatMap((source) => [
    ...(expected.findLast(({ delivery }) => delivery.source === source)?.after ?? []),
  ]);
  return [
    ...compare("the follower's log", [...lines], feed.slice(start)),
    ...compare(
      "the follower's copy",
      records.map(([source, id, text]) => String([iriOf(source, id), titleIn(text)])),
      held.map(String),
    ),
  ];
}

function lineOf({ position, job, sequence, source, id, status }: FeedChange, title = ''): string {
  return `position ${position}, ${job}-${sequence}: ${source} ${id} ${status} ${title}`;
}
