import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually } from '@accession/testing';
import { describe, expect, test } from 'vitest';
import { book, books } from './accession.ts';
import { DESKS, HAS_CHROMIUM, inChromium, PHONE } from './browser.ts';
import { serving } from './serving.ts';

const HTML_TITLE = '<img src=x onerror=alert(1)> & <b>Emma</b>';
const HTML_NAME = `<i>"march" & 'april'.mrc`;
const HTML_SOURCE = '"><script>alert(2)</script>';

describe.skipIf(!HAS_CHROMIUM)('in Chromium', () => {
  const open = inChromium();

  test.for(DESKS)(
    '$place, a delivery with a bad record is loaded, gives its rejects, and is undone',
    async ({ isThere, start }, { skip }) => {
      skip(!isThere);
      const desk = await start();
      const { text } = desk;
      const { page, faults, link, state } = await open(desk);
      const bad = Buffer.concat([book(2).subarray(0, 52), Buffer.from('\x1d')]);
      const buffer = Buffer.concat([book(1, HTML_TITLE), bad, book(3)]);
      await page.getByLabel('Drop a file').setInputFiles({ name: HTML_NAME, mimeType: 'application/marc', buffer });
      await page.getByRole('combobox', { name: 'Source' }).fill(HTML_SOURCE);
      await page.getByRole('button', { name: 'Load now' }).click();
      await state('Done');

      expect(await page.locator('h1').textContent()).toBe(HTML_NAME);
      await link(HTML_SOURCE).waitFor();
      await link(HTML_TITLE).click();
      await link('History of this record').click();
      await link(HTML_NAME).first().click();
      await link('1 rejected').click();
      await page.waitForURL(/status=rejected/);
      expect(await page.locator('tbody tr').allInnerTexts()).toEqual([expect.stringMatching(/cut off.*record 2/s)]);
      const [download] = await Promise.all([page.waitForEvent('download'), link('Download rejects').click()]);
      expect(readFileSync(await download.path())).toEqual(bad);
      await eventually(async () => expect(await text('/exports/catalogue-latest.csv')).toContain('Book 3'));

      await link('Undo…').click();
      await page.getByRole('button', { name: 'Undo the job' }).click();
      await state('Done');
      await link('2 deleted').waitFor();
      await eventually(async () => expect(await text('/exports/catalogue-latest.csv')).not.toContain('Book 3'));
      await link('Accession').click();
      await link(`Undo of ${HTML_NAME}`).waitFor();
      await link('Published').click();
      await page.getByText('4 changes').first().waitFor();
      expect(faults).toEqual([]);
    },
  );

  test('on a narrow screen and by keyboard: sign in, drop a file, preview it and load it', async () => {
    const token = 'a-token-for-this-test';
    const { url } = await serving({ env: { ACCESSION_TOKEN: token } });
    const { page, faults, link, state } = await open({ url }, PHONE);
    const fits = async () => expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(320);
    const tabTo = async (name) => {
      while ((await page.evaluate('document.activeElement.textContent')) !== name) await page.keyboard.press('Tab');
      await page.keyboard.press('Enter');
    };
    await page.getByLabel('Token').fill(token);
    await page.keyboard.press('Enter');
    await page.waitForURL(`${url}/`);
    expect(await page.evaluate('document.cookie')).toBe('');

    const dataTransfer = await page.evaluateHandle(
      (bytes) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array(bytes)], `${'long-name'.repeat(8)}.mrc`));
        return transfer;
      },
      [...books(60)],
    );
    await page.dispatchEvent('h1', 'drop', { dataTransfer });
    await fits();
    await page.keyboard.type('vendor');
    await tabTo('Preview');
    await state('Previewed');
    await fits();
    await tabTo('Load this delivery');
    await state('Done');
    await link('Next').click();
    await link('Book 60').click();
    await page.getByText('245 00').waitFor();
    await fits();
    expect(faults).toEqual([]);
  });

  test('a visitor sees what is published, follows it to a record, and signs in', async () => {
    const token = 'a-token-for-this-test';
    const { url, data, putInInbox } = await serving({ env: { ACCESSION_TOKEN: token } });
    mkdirSync(join(data, 'config'), { recursive: true });
    const about = `title: "${HTML_TITLE}"\ndescription: Records of what we hold.\npublisher: Example Library`;
    const links = 'base: https://data.example.org/\nlicense: https://example.org/licence\ncontact: data@example.org';
    writeFileSync(join(data, 'config', 'publish.yaml'), `sources: all\n${about}\n${links}`);
    putInInbox('gpo/books.mrc', books(3));
    await eventually(async () => /\b3 records.*Query API/s.test(await (await fetch(url)).text()));
    expect(await (await fetch(`${url}/records/gpo/2`)).text()).toContain('"Book 2"');

    const { page, faults, link } = await open({ url });
    expect(await page.locator('h1').textContent()).toBe(HTML_TITLE);
    for (const name of ['MARCXML', 'Description in DCAT', 'Query API', 'OAI-PMH']) await link(name).waitFor();
    await link('Sign in').click();
    await page.getByLabel('Token').fill(token);
    await page.getByRole('button', { name: 'Sign in' }).click();
    await link('books.mrc').waitFor();
    await page.context().clearCookies();
    await link('Sign in').waitFor();
    expect(faults).toEqual([]);
  });

  test('a job shows up and finishes on an open page, without taking the focus', async () => {
    const { url, upload, finished } = await serving();
    await finished((await upload(books(1), { name: 'first.mrc' })).job);
    const { page, link } = await open({ url });
    await link('first.mrc').focus();
    await upload(books(5), { name: 'second.mrc' });
    await page.locator('.job', { hasText: 'second.mrc' }).getByText('Done').waitFor();
    expect(await page.evaluate('document.activeElement.textContent')).toBe('first.mrc');
  });
});
