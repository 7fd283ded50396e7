import { once } from 'node:events';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { eventually } from '@accession/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import { zipOf } from '../../../packages/archives/test/zip-writer.ts';
import { books } from './accession.ts';
import { DESKS, HAS_CHROMIUM, inChromium } from './browser.ts';
import { mrk } from './deliveries.ts';

const FLAG = /(^|\s)--[a-z]/;

describe.skipIf(!HAS_CHROMIUM)('in Chromium', () => {
  const open = inChromium();

  async function atDesk(start, env = {}) {
    const desk = await start(env);
    const tab = await open(desk);
    return {
      ...desk,
      ...tab,
      load: async (body, query) => desk.finished((await desk.upload(body, { name: 'a.mrc', ...query })).job),
      /** The text of a job's page, once it has that state. */
      summary: (word) => tab.state(new RegExp(`^${word}$`)).then(() => tab.page.locator('#summary').innerText()),
      press: (name) => tab.button(name).click(),
      writeProfile(source, text) {
        mkdirSync(join(desk.data, 'config', 'sources'), { recursive: true });
        writeFileSync(join(desk.data, 'config', 'sources', `${source}.yaml`), text);
      },
    };
  }

  for (const { place, isThere, start } of DESKS) {
    describe.skipIf(!isThere)(place, () => {
      test('a preview is made again when its source has changed, and its page follows what becomes of its load', async () => {
        const { page, load, summary, press, link, api, data, faults } = await atDesk(start);
        await load(books(100));
        const preview = await load(books(98), { complete: true, dryRun: true });
        await page.goto(`/jobs/${preview.id}`);
        await link('2 deleted').waitFor();
        await load(books(15, 101));
        expect((await api(`/uploads/${preview.id}/load`, { method: 'POST' })).error).toContain('source has changed');

        await press('Load this delivery');
        await link('17 deleted').waitFor();
        expect(await summary('Previewed')).toMatch(/The source has changed.*nothing was loaded/);
        expect((await api('/jobs')).jobs.filter((job) => !job.dryRun && job.counts.deleted > 0)).toEqual([]);
        const second = page.url();
        await press('Load this delivery');
        await summary('Done');
        await link('17 deleted').waitFor();

        await link('Undo…').click();
        expect(await page.locator('.question').innerText()).toMatch(/Source\s+default\s+Started\s+\d+ \w+ 20\d\d/);
        await press('Undo the job');
        await link('17 created').waitFor();
        await summary('Done');
        await page.goto(second);
        expect(await summary('Previewed')).toContain('It was loaded, and that has been undone since.');
        await page.getByRole('button', { name: 'Preview again' }).waitFor();
        // As after seven days.
        rmSync(join(data, 'inbox', '.uploads'), { recursive: true });
        await page.reload();
        expect(await summary('Previewed')).toContain('It was loaded, and that has been undone since.');
        expect(await page.locator('#summary button').count()).toBe(0);
        await page.goto('/?state=undone');
        expect(await page.locator('.job .state').allInnerTexts()).toEqual(['Undone']);
        expect(faults).toEqual([]);
      });

      test('a refresh from the inbox that lacks most records lists them, and only its page lifts that one guard', async () => {
        const { page, load, summary, press, link, api, putInInbox, faults } = await atDesk(start);
        expect(await page.locator('#deliver').textContent()).not.toMatch(/guard|force/i);
        await load(books(130), { source: 'gpo' });
        putInInbox('gpo/complete/short.mrc', books(12, 121));
        await link('short.mrc').click();
        const text = await summary('Stopped');
        expect(text).toContain("120 of the source's 130 records are absent");
        expect(text).toContain('were loaded all the same: 2 created');
        expect(text).not.toMatch(FLAG);
        await page.getByText('The 120 records that would go').click();
        expect(await page.locator('.guard li').count()).toBe(100);
        await page.getByText('And 20 more.').waitFor();
        const stopped = page.url();
        expect((await page.request.post(`${stopped}/preview?way=stale`)).status()).toBe(409);

        await press('Preview with these deletions');
        expect(await summary('Previewed')).toContain('any number of deletions');
        await press('Load this delivery');
        await summary('Done');
        const [job] = (await api('/jobs')).jobs;
        expect(job).toMatchObject({ dryRun: false, allow: ['deletions'], counts: { deleted: 120 } });
        await link('Accession').click();
        expect(await page.locator('main').innerText()).not.toMatch(FLAG);
        expect(faults).toEqual([]);
      });

      test('a job that another process is reading shows how far it is, and an abort stops the reading', async () => {
        // The reading waits for this server, in the middle of the delivery.
        const contexts = createServer().listen(0, '127.0.0.1');
        await once(contexts, 'listening');
        onTestFinished(() => contexts.close().closeAllConnections());
        const host = `127.0.0.1:${contexts.address().port}`;
        const { page, summary, link, api, json, write } = await atDesk(start, { JSONLD_CONTEXT_HOSTS: host });
        const entries = [
          { name: 'a.mrc', content: books(2000) },
          { name: 'b.jsonld', content: `{"@context": "http://${host}/", "@id": "urn:a", "name": "A"}` },
          { name: 'c.mrc', content: books(2000, 2001) },
        ];
        const running = json('run', write('slow.zip', zipOf(entries)));
        const [, response] = await once(contexts, 'request');
        await link('slow.zip').click();
        await page.getByText(/: [1-9]\d*% read/).waitFor();
        await link('Abort…').click();
        await page.getByText('The reading stops.').waitFor();
        await link('Go back').click();
        const [{ id }] = (await api('/jobs')).jobs;
        const aborted = await api(`/jobs/${id}/abort`, { method: 'POST' });
        expect(await summary('Aborted')).toContain('aborted while it was being read');
        // The reader's next write shows it the abort.
        await eventually(async () => (await api(`/jobs/${id}`)).modifiedAt > aborted.modifiedAt);
        response.end('{"@context": {"name": "urn:name"}}');
        expect(await running).toMatchObject({ status: 1, jobs: [{ state: 'ABORT' }] });
        expect(await api(`/jobs/${id}`)).toMatchObject({ finished: true, total: 0, counts: { read: 0 } });
      });
    });
  }

  test('conflicts and older versions are allowed one after the other', async () => {
    const { page, load, summary, press, link, api } = await atDesk(DESKS[0].start);
    await load(mrk(1, 'Emma') + mrk(2, 'Ulysses', { changed: '20200101000000.0' }));
    const job = await load(mrk(1, 'Moby Dick') + mrk(2, 'Ulysses : a novel', { changed: '20100101000000.0' }));
    await page.goto(`/jobs/${job.id}`);
    expect(await page.locator('main').innerText()).not.toMatch(FLAG);
    await press('Preview with the conflicts allowed');
    await summary('Previewed');
    await link('1 skipped').waitFor();
    await press('Preview with older versions allowed');
    await link('2 updated').waitFor();
    expect((await api('/jobs')).jobs.map(({ allow }) => allow.join())).toEqual([
      'conflicts,stale',
      'conflicts',
      '',
      '',
    ]);
  });

  test('the form knows its sources and their profiles, and forgets the choices that are out of sight', async () => {
    const { page, load, summary, press, api, writeProfile } = await atDesk(DESKS[0].start);
    writeProfile('whole', 'complete: true\n');
    await load(books(10), { source: 'whole' });
    const source = page.getByRole('combobox', { name: 'Source', exact: false }).first();
    const choose = (buffer) => page.getByLabel('Drop a file').setInputFiles({ name: 'b.mrc', mimeType: 'a/b', buffer });
    await page.goto('/?source=whole');
    expect(await source.inputValue()).toBe('whole');
    await source.fill('hole');
    await page.getByText('“hole” is a new source.').waitFor();
    expect(await page.getByLabel('New and changed records').isChecked()).toBe(true);
    await source.fill('Whole');
    await page.getByText('This means the source “whole”. Its profile says').waitFor();
    expect(await page.getByLabel('All of the source’s records').isChecked()).toBe(true);

    await page.getByLabel('New and changed records').check();
    await page.getByText('More choices').click();
    await page.getByLabel('Replace RDF records whole').check();
    await choose(books(9));
    await press('Preview');
    await summary('Previewed');
    await page.goBack();
    await choose(books(9));
    await press('Load now');
    await summary('Done');
    const [job] = (await api('/jobs')).jobs;
    expect(job).toMatchObject({
      source: 'whole',
      dryRun: false,
      replace: false,
      complete: false,
      counts: { deleted: 0 },
    });
  });

  test('jobs under a profile, reapplies and removals say what they are', async () => {
    const { page, load, summary, press, link, json, writeProfile } = await atDesk(DESKS[0].start);
    const show = async ({ id }, word) => page.goto(`/jobs/${id}`).then(() => summary(word));
    const profile = 'complete: true\nfiles:\n  - { name: "*.txt", deletes: { column: 1 } }\n';
    writeProfile('default', profile);
    await load(books(20));
    const list = await show(await load('20\n', { name: 'gone.txt' }), 'Done');
    expect(list).toContain('A list of 1 id to delete');
    expect(list).not.toContain('All of the source’s');
    const short = await show(await load(books(2), { dryRun: true }), 'Preview stopped');
    expect(short).toMatch(/as its profile says.*would stop the deletions\. 17 of the source's 19 records/s);
    expect(short).not.toMatch(FLAG);
    await press('Preview as new and changed records');
    expect(await summary('Previewed')).toContain('What would become of 2 records');

    await show(await load(books(19), { dryRun: true }), 'Previewed');
    writeProfile('default', `${profile}rules:\n  - skip: unwanted\n    if: { "001": "7" }\n`);
    await press('Load this delivery');
    await link('1 deleted').waitFor();
    expect(await summary('Previewed')).toMatch(
      /profile has changed.*1 held record that the delivery lacks or that the profile now skips/s,
    );

    writeProfile('default', 'rules:\n  - skip: unwanted\n    unless: { "001": "7" }\n');
    const [reapply] = (await json('reapply', 'default')).jobs;
    expect(await show(reapply, 'Stopped')).toMatch(
      /^Reapply to default.*Nothing else was changed.*18 records that would go/s,
    );
    await press('Preview with these deletions');
    await summary('Previewed');
    await press('Reapply now');
    await summary('Done');
    await link('18 deleted').waitFor();
    const [removal] = (await json('remove', 'default', '--dry-run')).jobs;
    expect(await show(removal, 'Previewed')).toContain('A removal would delete all of the source’s records.');
  });
});
