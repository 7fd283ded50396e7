import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { kohaSite } from '../../forwarder/test/koha/koha-site.ts';
import { book, books } from './accession.ts';
import { DESKS, HAS_CHROMIUM, inChromium, PHONE } from './browser.ts';

const SOURCE = '=shop & <b>';
const HEAD = '# Ask Ada first.\ntitle: The Shop\nfetch:\n  url: http://127.0.0.1:9/secret-path.mrc\n';

function configure({ data }, path, text) {
  const file = join(data, 'config', path);
  mkdirSync(join(file, '..'), { recursive: true });
  writeFileSync(file, text);
  return file;
}

describe.skipIf(!HAS_CHROMIUM)('in Chromium', () => {
  const open = inChromium();

  describe.each(DESKS.filter(({ isThere }) => isThere))('$place', ({ start }) => {
    test("a source's rules are tried, saved and reapplied, and its totals are downloaded", async () => {
      const desk = await start();
      const before = `${HEAD}rules:\n  - set: 245$a\n    to: Edited\n  - skip: unwanted\n    if: { 001: 3 }\n# The end.\n`;
      const file = configure(desk, `sources/${SOURCE}.yaml`, before);
      await desk.finished((await desk.upload(books(3), { name: 'march.mrc', source: SOURCE })).job);
      const { page, faults, link, button, state } = await open(desk, PHONE);
      const shown = async (selector, text) => {
        await page.locator(selector, { hasText: text }).first().waitFor();
        await page.waitForLoadState();
        expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(PHONE.width);
      };
      const rules = page.getByLabel('Rules', { exact: true });

      await link('Sources').click();
      await shown('.overview li', /The Shop.*2 records.*march\.mrc/s);
      await link(SOURCE).click();
      expect(await rules.inputValue()).toBe('- set: 245$a\n  to: Edited\n- skip: unwanted\n  if: { 001: 3 }');
      expect(await page.content()).not.toMatch(/secret-path|Ask Ada/);

      await rules.fill('# </textarea>\n- prefix: 245$a\n  wiht: "New "');
      await button('Save').click();
      await shown('#outcome', 'Line 3 of the rules: "wiht" is no key here');
      await rules.fill((await rules.inputValue()).replace('wiht', 'with'));
      await page.getByLabel('Checks', { exact: true }).fill('- warn: no link\n  if: { 856: { missing: true } }');
      await button('Try on held records').click();
      await shown('#outcome', /Tried on 3 records, as delivered:\s+3 would be edited/);
      await shown('#outcome', /Rules, line 2.*New Book 1.*Checks, line 1/s);
      await page.locator('#unsaved').waitFor();
      expect([readFileSync(file, 'utf8'), (await desk.api('/jobs')).jobs.length]).toEqual([before, 1]);

      appendFileSync(file, 'expect: 35d\n');
      await button('Save').click();
      await shown('#outcome', 'has changed since this page was opened');
      expect(readFileSync(file, 'utf8')).toBe(`${before}expect: 35d\n`);
      await button('Save').click();
      await shown('.notice', 'Saved. New deliveries');
      expect(readFileSync(file, 'utf8')).toBe(
        `${HEAD}rules:\n  # </textarea>\n  - prefix: 245$a\n    with: "New "\n# The end.\nexpect: 35d\n` +
          'checks:\n  - warn: no link\n    if: { 856: { missing: true } }\n',
      );

      await button('Preview a reapply').click();
      await button('Reapply now').click();
      await state('Done');
      await link('Sources').click();
      await shown('.overview li', '3 records');
      const [download] = await Promise.all([page.waitForEvent('download'), link('Download totals by month').click()]);
      const [heading, ...rows] = readFileSync(await download.path(), 'utf8')
        .trimEnd()
        .split('\n');
      expect(heading).toBe('source,month,deliveries,read,created,updated,deleted,fixed,skipped,rejected,unknown');
      expect(rows).toEqual([expect.stringMatching(/^'=shop & <b>,\d{4}-\d\d,1,6,3,2,0,0,1,0,0$/)]);
      expect(faults).toEqual([]);
    });

    test('a destination gets its first send after a preview, and shows what it rejects and what waits', async () => {
      const [desk, site] = [await start(), await kohaSite()];
      onTestFinished(site.close);
      const load = async (bytes, more = {}) =>
        desk.finished((await desk.upload(bytes, { name: 'a.mrc', source: 'shop', ...more })).job);
      configure(desk, 'secrets/koha', site.koha.password);
      const file = configure(desk, 'destinations/koha.yaml', `${site.yaml}sources: all\n`);
      configure(desk, 'destinations/wrong.yaml', 'type: none\n');
      await load(Buffer.concat([books(14), book(15, 'Refused')]));
      const refusal = { reply: { status: 400, body: { error: '<i>No such framework</i>' } } };
      site.koha.fault = ({ method, body }) => (method === 'POST' && body.includes('Refused') ? refusal : undefined);
      const { page, faults, link, button, state } = await open(desk, PHONE);
      const shown = async (selector, text) => {
        await page.locator(selector, { hasText: text }).first().waitFor();
        await page.waitForLoadState();
        expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(PHONE.width);
        expect(await page.locator('main').innerText()).not.toMatch(/ --[a-z]|pass wörd/);
      };

      await link('Destinations').click();
      await shown('.overview li', /Not started.*Up to 15/s);
      await shown('.overview li', /wrong\.yaml, line 1/);
      await link('koha').click();
      await button('Preview the first send').click();
      await shown('#last-request', '15 records would be created');
      expect(await site.held()).toEqual([]);
      await button('Send 10 as a trial').click();
      await shown('#last-request', '10 records were created');

      await button('Preview the first send').click();
      await shown('#last-request', '5 records would be created');
      appendFileSync(file, 'rules: [{drop: 9XX}]\n');
      await shown('#last-request', 'file has changed since');
      expect(await button('Start sending').count()).toBe(0);
      await button('Preview the first send').click();
      await button('Start sending').click();
      await state('Some rejected');
      await shown('#rejections', /shop\.15.*<i>No such framework<\/i>/s);

      site.koha.fault = undefined;
      await button('Preview a retry').click();
      await button('Send now').click();
      await state('Up to date');
      expect(await site.held()).toHaveLength(15);

      await load(books(5), { operation: 'DELETE' });
      await shown('#summary', /Up to 5.*5 of its 15 records would be suppressed/s);
      await button('Preview a send').click();
      await button('Send, with 5 deletions').click();
      await state('Up to date');
      expect(await site.held()).toHaveLength(10);
      expect(faults).toEqual([]);
    });
  });
});
