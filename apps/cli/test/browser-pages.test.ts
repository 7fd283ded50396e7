import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually } from '@accession/testing';
import { describe, expect, test } from 'vitest';
import { book, books } from './accession.ts';
import { DESKS, HAS_CHROMIUM, inChromium, PHONE } from './browser.ts';
import { mrk } from './deliveries.ts';
import { serving } from './serving.ts';

const loader =
  ({ upload, finished }) =>
  async (body, query) =>
    finished((await upload(body, { name: 'a.mrc', again: true, ...query })).job);

describe.skipIf(!HAS_CHROMIUM)('in Chromium', () => {
  const open = inChromium();

  test('files that cannot be loaded are listed while they are in the inbox, and a restart makes no new job', async () => {
    const first = await serving();
    first.putInInbox('complete/a.mrc', books(1));
    first.putInInbox('gpo/deletes/b.mrc', books(1));
    first.putInInbox('gpo/broken.mrc', '%PDF-1.4');
    await eventually(async () => expect(await first.text('/')).toContain('3 files in the inbox cannot be loaded'));
    await first.server.kill('SIGTERM');

    const desk = await serving({
      accession: first,
      server: first.start('serve', '--port', '0', '-DWATCH_SETTLE_SECONDS=1'),
    });
    desk.putInInbox('gpo/good.mrc', books(1));
    const { page, link } = await open(desk);
    await link('good.mrc').waitFor();
    expect((await desk.api('/jobs')).jobs.map(({ delivery }) => delivery)).toEqual(['good.mrc', 'broken.mrc']);
    expect(await page.locator('#jobs .notice').innerText()).toMatch(
      /move it to inbox\/gpo\/delete\/.*names no source/s,
    );
    rmSync(join(desk.data, 'inbox', 'complete'), { recursive: true });
    await page.getByText('2 files in the inbox cannot be loaded').waitFor();
  });

  for (const { place, isThere, start } of DESKS) {
    test.skipIf(!isThere)(`${place}, Published warns of a failed export until one succeeds`, async () => {
      const desk = await start();
      const load = loader(desk);
      await load(books(1));
      await eventually(async () => (await desk.api('/dumps')).dumps.length > 0);
      const [exports, aside] = [join(desk.data, 'exports'), join(desk.data, 'aside')];
      renameSync(exports, aside);
      writeFileSync(exports, '');
      await load(books(2));
      const { page, link } = await open(desk);
      await link('Published').click();
      await page.getByText('The last export failed').waitFor();
      rmSync(exports);
      renameSync(aside, exports);
      await load(books(3));
      await page.locator('#dumps', { hasText: '3 records' }).waitFor();
      await page.locator('#dumps .notice').waitFor({ state: 'detached' });
    });
  }

  test('fields read as they were written, and bytes that are no text show their values', async () => {
    const desk = await serving();
    const load = loader(desk);
    const { page } = await open(desk, PHONE);
    const show = async (body, name) => page.goto(`/jobs/${(await load(body, { name })).id}/records/1`);

    await show(book(1, `Costs US $5 now\x1fbnet`), 'a.mrc');
    expect(await page.locator('.fields b').allInnerTexts()).toEqual(['$a', '$b']);
    await show(book(2, 'אלף בית\x1fbגימל\x1fcדלת הא וו זין חית טית יוד כף למד מם נון'), 'b.mrc');
    const [a, b] = await Promise.all(['$a', '$b'].map((code) => page.getByText(code, { exact: true }).boundingBox()));
    expect([a.y, a.x > b.x]).toEqual([b.y, true]);

    await show('<urn:a> <urn:note> "a \\"b\\"\\nc\\\\d"@en .', 'c.ttl');
    expect(await page.locator('.fields q').textContent()).toBe('a "b"\nc\\d');
    await show(Buffer.concat([book(3, 'Åbo').subarray(0, -3), Buffer.from([0xe9, 0xff])]), 'd.mrc');
    expect(await page.locator('pre mark').allInnerTexts()).toEqual(['E9', 'FF']);
    expect(await page.locator('pre').innerText()).toMatch(/^[^\ufffd]*\$aÅb/);
  });

  test('history keeps records that share a 001 apart, and folds skips into one line', async () => {
    const desk = await serving();
    const load = loader(desk);
    await load(mrk(1, 'Emma'), { source: 'one', name: 'first.mrk' });
    for (let times = 0; times < 3; times++) await load(mrk(1, 'Emma'), { source: 'one' });
    const other = await load(mrk(1, 'Ulysses'), { source: 'two' });
    const { page, link } = await open(desk);
    await page.goto('/history?record=1');
    expect(await page.locator('.record-history h2').allInnerTexts()).toEqual(['Emma', 'Ulysses']);
    const emma = page.locator('.record-history').first();
    expect(await emma.locator('.definitions').innerText()).toMatch(/Last change.*created.*first\.mrk/s);
    expect(await emma.locator('.timeline > li').allInnerTexts()).toEqual([
      expect.stringContaining('Skipped 3 times in a row'),
      expect.stringContaining('created'),
    ]);
    await page.goto(`/jobs/${other.id}/records/1`);
    await link('History of this record').click();
    await link('Show all records with this id, of any source').waitFor();
    expect(await page.locator('.record-history h2').allInnerTexts()).toEqual(['Ulysses']);
  });

  test('the list of jobs is filtered by source, state and day, and an error page leads back', async () => {
    const desk = await serving();
    const load = loader(desk);
    const done = await load(books(1), { source: 'one', name: 'done.mrc' });
    await load('%PDF-1.4', { source: 'one', name: 'failed.mrc' });
    await load('%PDF-1.4', { source: 'two', name: 'preview.mrc', dryRun: true });
    const { page, link, button } = await open(desk);
    expect(await page.locator('.job .state').allInnerTexts()).toEqual(['Preview failed', 'Failed', 'Done']);
    const filtered = async () => {
      await Promise.all([page.waitForEvent('load'), button('Filter').click()]);
      return page.locator('.job .name').allInnerTexts();
    };
    await page.getByText('Filter the jobs').click();
    await page.getByLabel('State').selectOption('failed');
    expect(await filtered()).toEqual(['failed.mrc']);
    await page.getByLabel('State').selectOption('any');
    await page.getByLabel('Delivered by').selectOption('one');
    await page.getByLabel('From', { exact: true }).fill('2020-01-01');
    expect(await filtered()).toEqual(['failed.mrc', 'done.mrc']);
    await page.getByLabel('To', { exact: true }).fill('2020-12-31');
    expect(await filtered()).toEqual([]);

    await page.goto(`/jobs/${done.id}`);
    await desk.finished((await desk.api(`/jobs/${done.id}/undo`, { method: 'POST' })).id);
    await link('Undo…').click();
    await page.getByText('it has been undone already').waitFor();
    await link('Go back').click();
    await page.getByText('This job has been undone.').waitFor();
  });
});
