// Seeded sequences of deliveries, deletions, changes of profile, reapply, remove and undo, beside a simple model.
import { whyNotUndoable } from '@accession/decisions';
import { requestForWholeSource, requestUndo } from '@accession/history';
import { recordFromText } from '@accession/records';
import { profileFrom } from '@accession/sources';
import { collect, seededRandom } from '@accession/testing';
import { expect, test } from 'vitest';
import { embedded } from './embedded.ts';

const IDS = ['1', '2', '3', '4'];
const field = (tag, code, value) => ({ tag, ind1: ' ', ind2: ' ', subfields: [{ code, value }] });

function marcOf(id, { language, link, junk }, status = 'n') {
  const fields = [
    { tag: '001', value: id },
    field('041', 'a', language),
    field('245', 'a', `Book ${id}`),
    ...(link ? [field('856', 'u', link)] : []),
    field('999', 'a', junk),
  ];
  return { format: 'marc', id, data: { leader: `00000${status}am a2200000 i 4500`, fields } };
}

function textOf({ proxy, dropsJunk, onlyEnglish, needsLink }) {
  return [
    'rules:',
    onlyEnglish && '- { skip: not in English, unless: { 041$a: eng } }',
    proxy && `- { prefix: 856$u, with: ${proxy} }`,
    dropsJunk && '- drop: 999',
    needsLink && 'checks: [require: 856$u]',
  ]
    .filter(Boolean)
    .join('\n');
}

/** For each id: its newest version, the version that is held, and how that is shown. */
class Model {
  records = new Map();

  take(id, newest, profile) {
    const { held, shown } = this.records.get(id) ?? {};
    if (profile.onlyEnglish && newest.language !== 'eng') this.records.set(id, { newest });
    else if (profile.needsLink && !newest.link) this.records.set(id, { newest, held, shown });
    else {
      const link = newest.link && profile.proxy + newest.link;
      const values = [id, newest.language, `Book ${id}`, link, !profile.dropsJunk && newest.junk];
      this.records.set(id, { newest, held: newest, shown: values.filter(Boolean).join() });
    }
  }

  reapply(profile) {
    for (const [id, { newest, held }] of this.records) {
      if (held && !(profile.onlyEnglish && held.language !== 'eng')) this.take(id, held, profile);
      this.take(id, newest, profile);
    }
  }

  get shown() {
    return [...this.records.values()].flatMap(({ shown }) => shown ?? []).sort();
  }
}

test.each(Array.from({ length: 12 }, (_, seed) => seed))('the catalogue follows the model, seed %i', async (seed) => {
  const random = seededRandom(`profiles ${seed}`);
  const pick = (choices) => choices[random(choices.length)];
  const { jobs, catalogue, enqueue, run } = await embedded({ CHUNK_SIZE: '3' });
  const [model, undoable, story] = [new Model(), [], []];
  const allow = ['deletions'];
  let profile = { proxy: '' };

  const finish = async ({ id }) => {
    await run();
    return jobs.get(id);
  };
  /** Runs it as a dry run first, which must count the same. */
  const perform = async (start) => {
    const dry = await finish(await start(true));
    const job = await finish(await start(false));
    expect([job.state, job.counts], story.join('\n')).toEqual(['DONE', dry.counts]);
    return job;
  };

  for (let turn = 0; turn < 25; turn++) {
    if (random(3) === 0) {
      const flag = () => random(2) === 0;
      profile = { proxy: pick(['', 'p/', 'q/']), dropsJunk: flag(), onlyEnglish: flag(), needsLink: flag() };
    }
    const { stored } = await profileFrom({ name: 'vendor.yaml', text: textOf(profile) });
    const wholeSource = (origin) =>
      perform((dryRun) => requestForWholeSource(jobs, { source: 'vendor', dryRun }, origin));
    const before = new Map(model.records);
    const action = pick([
      'deliver',
      'deliver',
      'deliver',
      'complete',
      'delete',
      'reapply',
      'reapply',
      'undo',
      'undo',
      'remove',
    ]);
    story.push(`${action} ${JSON.stringify(profile)}`);

    let job;
    if (action === 'undo') {
      const last = undoable.pop();
      if (!last) continue;
      const undo = await finish(await requestUndo(jobs, last.job));
      expect([undo.state, undo.counts.rejected], story.join('\n')).toEqual(['DONE', 0]);
      model.records = last.before;
    } else if (action === 'remove') {
      job = await wholeSource({ kind: 'removal' });
      model.records.clear();
    } else if (action === 'reapply') {
      job = await wholeSource({ kind: 'reapply', allow, profile: stored });
      model.reapply(profile);
      const { counts } = await wholeSource({ kind: 'reapply', allow, profile: stored });
      expect(counts.skipped, story.join('\n')).toBe(model.records.size);
    } else {
      const versions = IDS.filter(() => random(3) > 0).map((id) => [
        id,
        { language: pick(['eng', 'eng', 'fre']), link: pick(['a', 'b', '']), junk: pick(['x', 'y']) },
      ]);
      story.push(JSON.stringify(versions));
      const records = versions.map(([id, version]) => marcOf(id, version, action === 'delete' ? 'd' : 'n'));
      job = await perform((dryRun) =>
        enqueue(records, { dryRun, allow, complete: action === 'complete', profile: stored }),
      );
      for (const [id, version] of versions) {
        if (action === 'delete') model.records.delete(id);
        else model.take(id, version, profile);
      }
      for (const id of action === 'complete' ? IDS : [])
        if (!versions.some(([one]) => one === id)) model.records.delete(id);
    }
    // A delivery that changed nothing has confirmed records, so it must be undone before an earlier job.
    if (job && !whyNotUndoable(job)) undoable.push({ job, before });

    const held = (await collect(catalogue.records())).map((record) =>
      recordFromText(record, record.text)
        .data.fields.map((one) => one.value ?? one.subfields[0].value)
        .join(),
    );
    expect(held, story.join('\n')).toEqual(model.shown);
  }
});
