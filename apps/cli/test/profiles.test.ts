import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually } from '@accession/testing';
import { describe, expect, test } from 'vitest';
import { dumpsOf, installation } from './accession.ts';
import { mrk, outcomesOf, PLACES, titlesIn } from './deliveries.ts';
import { serving } from './serving.ts';

const PROFILE = `rules:
  - skip: not in English
    unless: { 041$a: eng }
  - prefix: 856$u
    with: https://proxy.example.edu/login?url=
  - drop: [9XX, 020, 005]
  - drop: 440
checks:
  - require: 856$u
`;

function ebook(id, { title = `Book ${id}`, language = 'eng', link = true, isbn = '', changed = '' } = {}) {
  const lines = [
    mrk(id, title, { changed }).trim(),
    isbn && `=020  \\\\$a${isbn}`,
    `=041  0\\$a${language}`,
    link && `=856  40$uhttps://doi.org/10.5555/${id}`,
    '=999  \\\\$ajunk',
  ];
  return `${lines.filter(Boolean).join('\n')}\n\n`;
}

const ebooks = (count, options?) => Array.from({ length: count }, (_, index) => ebook(index + 1, options)).join('');

function saveProfile({ data }, text, name = 'default.yaml') {
  mkdirSync(join(data, 'config', 'sources'), { recursive: true });
  writeFileSync(join(data, 'config', 'sources', name), text);
}

async function command({ json }, ...args) {
  const result = await json(...args);
  return { ...result, ...result.jobs[0], dumps: dumpsOf(result) };
}

describe.each(PLACES.filter(({ isThere }) => isThere))('$place', ({ install }) => {
  test('a profile edits, skips and rejects; reapply follows its changes, and can be undone', async () => {
    const accession = await install();
    const { run, write, json } = accession;
    const file = write('a.mrk', ebook(1) + ebook(2, { language: 'fre' }) + ebook(3, { link: false }));
    saveProfile(accession, PROFILE);
    const first = await run(file);
    expect((await json('outcomes', first.id)).outcomes.map(({ status, reason, doi }) => [status, reason, doi])).toEqual(
      [
        ['created', null, '10.5555/1'],
        ['skipped', 'not in English (default.yaml, line 2)', '10.5555/2'],
        ['rejected', 'it has no 856$u (default.yaml, line 9)', undefined],
      ],
    );
    expect(first.dumps.xml).toContain('>https://proxy.example.edu/login?url=https://doi.org/10.5555/1<');
    expect(first.dumps.xml).not.toContain('junk');
    expect(first.dumps.csv).toContain('10.5555/1');
    expect(readFileSync(first.rejects, 'utf8')).toContain('junk');
    expect((await command(accession, 'reapply', 'default')).counts).toMatchObject({ read: 3, skipped: 3 });

    const changed = 'rules:\n  - prefix: 856$u\n    with: https://other.example.edu/?u=\n';
    saveProfile(accession, changed);
    const second = await command(accession, 'reapply', 'Default');
    expect((await outcomesOf(accession, second)).sort()).toEqual(['created 2', 'created 3', 'updated 1']);
    const fresh = installation();
    saveProfile(fresh, changed);
    expect(second.dumps.xml).toBe((await fresh.run(join(accession.cwd, file))).dumps.xml);

    expect((await command(accession, 'undo', second.id)).dumps.xml).toBe(first.dumps.xml);
    expect((await json('check')).status).toBe(0);
  });

  test('a reapply that is killed goes on under the same command, with one outcome for each record', async () => {
    const accession = await install();
    saveProfile(accession, PROFILE);
    const file = accession.write('a.mrk', ebooks(300) + ebook(0, { language: 'fre' }));
    await accession.run(file);
    const changed = PROFILE.replace('proxy.', 'other.').replace('eng }', '[eng, fre] }');
    saveProfile(accession, changed);
    const running = accession.start('reapply', 'default', '-DCHUNK_SIZE=1');
    await eventually(async () => (await accession.json('jobs')).jobs[1]?.counts.read > 0);
    await running.kill();

    const { counts, dumps } = await command(accession, 'reapply', 'default');
    const { jobs } = await accession.json('jobs');
    expect([jobs[1].counts.updated, jobs[1].counts.created, jobs[1].counts.read, counts.read]).toEqual([
      300, 1, 301, 301,
    ]);
    const fresh = installation();
    saveProfile(fresh, changed);
    expect(dumps.xml).toBe((await fresh.run(join(accession.cwd, file))).dumps.xml);
  });
});

test('the guards judge records as they were delivered, whatever the rules have dropped', async () => {
  const accession = installation();
  const { run, write } = accession;
  saveProfile(accession, PROFILE);
  await run(write('a.mrk', ebook(1, { changed: '20260301' }) + ebook(2, { isbn: '9780306406157', link: true })));
  const renamed = ebook(2, { isbn: '9780306406157', title: 'Quite another title' }).replace('5555/2', '5555/x');
  const { counts, skippedBecause } = await run(
    write('b.mrk', ebook(1, { title: 'Book 1 : old', changed: '20260101' }) + renamed),
  );
  expect([counts.updated, skippedBecause.stale]).toEqual([1, 1]);
});

test('a dry run says what each rule did, and which never matched', async () => {
  const accession = installation();
  saveProfile(accession, PROFILE);
  const file = accession.write('a.mrk', ebooks(5) + ebook(6, { language: 'fre' }));
  const { stdout } = await accession.start('run', file, '--dry-run');
  expect(stdout).toContain('line 2, skip not in English: 1 record\n      6\n');
  expect(stdout).toMatch(
    /line 4, prefix 856\$u: 5 records\n +1\n +- 856 40 \$u https:..doi.*\n +\+ 856 40 \$u https:..proxy/,
  );
  expect(stdout).toContain('line 7, drop 440: never matched');
  const { rules } = await accession.run(file, '--dry-run');
  expect(rules.map(({ line, records, examples }) => [line, records, examples.length])).toEqual([
    [2, 1, 1],
    [4, 5, 3],
    [6, 5, 3],
    [7, 0, 0],
    [9, 0, 0],
  ]);
});

test('records from before the profile count as delivered, and rules delete at most a fifth unasked', async () => {
  const accession = installation();
  const { run, write } = accession;
  await run(write('a.mrk', ebooks(10)));
  saveProfile(accession, PROFILE);
  const few = await run(write('b.mrk', ebooks(2, { language: 'fre' })));
  expect(await outcomesOf(accession, few)).toEqual(['skipped 1', 'skipped 2', 'deleted 1', 'deleted 2']);

  const many = await run(write('c.mrk', ebooks(5, { language: 'ger' })));
  expect([many.status, many.counts.deleted]).toEqual([1, 0]);
  expect(many.error).toMatch(/3 of the source's 8 records are skipped by its profile.*--allow deletions/);
  const stopped = await command(accession, 'reapply', 'default');
  expect([stopped.status, stopped.counts.read]).toEqual([1, 0]);
  const { counts } = await command(accession, 'reapply', 'default', '--allow', 'deletions');
  expect(counts).toMatchObject({ read: 10, deleted: 3, updated: 5, skipped: 2 });
});

test('a file is a repeat under the same profile only', async () => {
  const accession = installation();
  const file = accession.write('a.mrk', ebook(1));
  saveProfile(accession, PROFILE);
  const { id } = await accession.run(file);
  saveProfile(accession, `title: Vendor\n${PROFILE}`);
  expect((await accession.run(file)).repeat).toBe(true);
  saveProfile(accession, PROFILE.replace('proxy.', 'other.'));
  expect((await accession.run(file)).counts.updated).toBe(1);
  expect((await accession.json('jobs')).jobs.find((job) => job.id === id).profile.text).toBe(PROFILE);
});

test('after a change of id, deliveries wait for a reapply, which rejects a record whose key collides', async () => {
  const accession = installation();
  const { run, write, start } = accession;
  const [a, b] = ['9780306406157', '9780141439587'];
  await run(write('a.mrk', ebook(1, { isbn: a }) + ebook(2, { isbn: b }) + ebook(3, { isbn: b })));
  saveProfile(accession, 'id: 020$a');
  const renumbered = write('b.mrk', ebook(77, { title: 'Book 1', isbn: '0-306-40615-2' }) + ebook(78));
  const waiting = await start('run', renumbered);
  expect([waiting.status, waiting.stderr]).toEqual([2, expect.stringContaining('run "accession reapply"')]);

  const reapplied = await command(accession, 'reapply', 'default');
  expect(await outcomesOf(accession, reapplied)).toEqual(['updated 1', 'updated 2', 'rejected 3']);
  expect(await outcomesOf(accession, await run(renumbered))).toEqual(['updated 1', 'rejected null']);
  saveProfile(accession, 'id: 020$a\nrules: [drop: 999]');
  expect((await command(accession, 'reapply', 'default')).counts).toMatchObject({ read: 3, updated: 3 });
});

test('an undo that brings back keys from before a change of id makes deliveries wait again', async () => {
  const accession = installation();
  const file = accession.write('a.mrk', ebook(1, { isbn: '9780306406157' }));
  await accession.run(file);
  const deletion = await accession.run(file, '--operation', 'DELETE');
  saveProfile(accession, 'id: 020$a');
  await command(accession, 'reapply', 'default');
  await command(accession, 'undo', deletion.id);
  expect((await accession.start('run', file)).status).toBe(2);
  await command(accession, 'reapply', 'default');
  expect(await outcomesOf(accession, await accession.run(file))).toEqual(['skipped 1']);
});

test('a held record that reapply rejects is named by its id, and not by its turn', async () => {
  const accession = installation();
  await accession.run(accession.write('a.mrk', ebook(41) + ebook(42)));
  saveProfile(accession, 'checks: [{ reject: unwanted, if: { 001: 42 } }]');
  expect((await accession.start('reapply', 'default')).stdout).toContain('rejected: held record 42: unwanted');
});

test('under "complete: true" a delivery deletes what it lacks, but mended rejects do not', async () => {
  const accession = installation();
  const { run, write, start } = accession;
  saveProfile(accession, `complete: true\n${PROFILE}`);
  await run(write('a.mrk', ebooks(10)));
  const { stdout } = await start('run', write('b.mrk', ebooks(8) + ebook(9, { link: false })));
  expect(stdout).toMatch(/1 deleted, 8 skipped, 1 rejected[\s\S]*accession run .* --no-complete/);
  const mended = await run(write('c.mrk', ebook(9, { title: 'Book 9 : mended' })), '--no-complete');
  expect((await run('c.mrk')).error).toMatch(/only a part, give --no-complete/);
  expect([mended.status, titlesIn(mended.dumps).length]).toEqual([0, 9]);
  expect((await start('run', 'a.mrk', 'b.mrk')).stderr).toMatch(/"complete: true" takes one delivery.*--together/);
});

test('remove deletes all that one source has, also what a rule skipped, and can be previewed and undone', async () => {
  const accession = installation();
  saveProfile(accession, PROFILE);
  const { dumps } = await accession.run(accession.write('a.mrk', ebooks(2) + ebook(3, { language: 'fre' })));
  expect((await command(accession, 'remove', 'default', '--dry-run')).counts.deleted).toBe(2);
  const removal = await command(accession, 'remove', 'default');
  expect([removal.counts.deleted, (await command(accession, 'reapply', 'default')).counts.read]).toEqual([2, 0]);
  expect((await command(accession, 'undo', removal.id)).dumps.xml).toBe(dumps.xml);
  expect((await accession.start('remove', 'nobody')).status).toBe(2);
});

describe('a wrong profile stops only its own source', () => {
  test('under run', async () => {
    const accession = installation();
    saveProfile(accession, 'rules:\n  - dorp: 9XX', 'A.yaml');
    for (const source of ['a', 'b']) {
      mkdirSync(join(accession.data, 'inbox', source), { recursive: true });
      writeFileSync(join(accession.data, 'inbox', source, 'x.mrk'), mrk(1, `From ${source}`));
    }
    const { status, stdout, stderr } = await accession.start('run', join(accession.data, 'inbox'), '--json');
    expect([status, titlesIn(dumpsOf(JSON.parse(stdout)))]).toEqual([2, ['From b']]);
    expect(stderr).toMatch(/A\.yaml, line 2: "dorp" is no key here/);
  });

  test('under serve, where its files and uploads wait, say why, and load once it is mended', async () => {
    const accession = installation();
    saveProfile(accession, 'rules:\n  - dorp: 9XX', 'a.yaml');
    const { putInInbox, api, server, text, taken, finished } = await serving({ accession });
    putInInbox('a/x.mrk', ebook(1));
    putInInbox('b/x.mrk', ebook(1));
    const upload = await api('/uploads?name=y.mrk&source=a', { method: 'POST', body: ebook(2) });
    expect(upload).toMatchObject({ state: 'waiting', reason: expect.stringContaining('a.yaml, line 2') });
    expect(await text(`/uploads/${upload.id}`)).toContain('is no key here');
    await eventually(() => existsSync(join(accession.data, 'inbox/b/x.mrk.done')));
    await eventually(() => server.stderr().match(/it waits: .*a\.yaml, line 2/g)?.length === 2);
    expect(await text('/')).toContain('a.yaml, line 2');
    expect((await accession.json('jobs')).jobs.map(({ source }) => source)).toEqual(['b']);

    saveProfile(accession, 'rules:\n  - drop: 9XX', 'a.yaml');
    expect((await finished((await taken(upload)).job)).profile.name).toBe('a.yaml');
    await eventually(() => existsSync(join(accession.data, 'inbox/a/x.mrk.done')));
  });
});
