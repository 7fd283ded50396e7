import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasServer, sharedServer } from '@accession/testing';
import { describe, expect, test } from 'vitest';
import { books, installation } from './accession.ts';
import { HAS_CHROMIUM, inChromium, PHONE } from './browser.ts';
import { serving } from './serving.ts';

const SERVERS = ['mongodb', 'virtuoso'];
const TITLE = '<img src=x onerror=alert(1)> Marées';
const ID = '../a&b#1';
const record = (id, isbn) =>
  `=LDR  00000nam a2200000 i 4500\n=001  ${id}\n=020  \\\\$a${isbn}\n=245  00$a${TITLE}\n` +
  '=880  00$6245-01$a潮汐的历史\n=949  \\\\$aFor the vendor\n\n';

async function onServers() {
  const [mongo, virtuoso] = await Promise.all(SERVERS.map(sharedServer));
  const catalogue = { MU_SPARQL_ENDPOINT: virtuoso.url, CATALOGUE_GRAPH: virtuoso.graph };
  return { MONGO_URI: mongo.url, MONGO_DATABASE: mongo.database, ...catalogue };
}

describe.skipIf(!HAS_CHROMIUM)('in Chromium', () => {
  const open = inChromium();

  test.each([['embedded'], ...(SERVERS.every(hasServer) ? [['on MongoDB and Virtuoso']] : [])])(
    '%s, a book is found, and its page shows its edits, its receipt and its duplicate',
    async (place) => {
      const accession = installation(place === 'embedded' ? {} : await onServers());
      const configure = (folder, name, text) => {
        mkdirSync(join(accession.data, 'config', folder), { recursive: true });
        writeFileSync(join(accession.data, 'config', folder, name), text);
      };
      configure('sources', 'shop.yaml', 'rules:\n  - drop: 9XX\n');
      configure('destinations', 'alma.yaml', `type: files\nfolder: ${join(accession.cwd, 'out')}\nsources: all\n`);
      await accession.run(accession.write('march.mrk', record(ID, '0306406152')), '--source', 'shop');
      expect((await accession.start('send', 'alma')).status).toBe(0);
      const { url, upload, finished } = await serving({ accession });
      await finished((await upload(record('g1', '9780306406157'), { name: 'gift.mrk', source: 'gifts' })).job);
      await finished((await upload(books(30), { name: 'books.mrc', source: 'gifts' })).job);

      const { page, faults, link } = await open({ url }, PHONE);
      const shown = async (selector) => {
        await page.waitForLoadState();
        expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(PHONE.width);
        return page.locator(selector).allInnerTexts();
      };
      const search = async (text) => {
        await page.getByRole('searchbox', { name: 'Search the held records' }).fill(text);
        await page.keyboard.press('Enter');
        await page.waitForURL(({ searchParams }) => searchParams.get('q') === text);
        return shown('#results .name');
      };

      expect(await search('book')).toHaveLength(25);
      await link('Next').click();
      await link('Previous').waitFor();
      expect(await shown('#results .name')).toEqual(['Book 26', 'Book 27', 'Book 28', 'Book 29', 'Book 30']);
      expect(await search('"><script>alert(2)</script> OR book*')).toEqual([]);
      await page.getByText('No held record matches').waitFor();
      for (const text of ['marees', '历史', '978-0-306-40615-7']) expect(await search(text)).toEqual([TITLE, TITLE]);

      await link(TITLE).first().click();
      await page.waitForURL(/held/);
      expect(await shown('h1')).toEqual([TITLE]);
      expect(await shown('.definitions')).toEqual([expect.stringMatching(/shop.*\.\.\/a&b#1.*created.*march\.mrk/is)]);
      expect(await shown('.found > li')).toEqual([
        expect.stringMatching(/gifts/),
        expect.stringMatching(/alma.*Stored/s),
      ]);
      expect(await shown('.fields .removed')).toEqual([expect.stringContaining('For the vendor')]);
      const [edited, delivered] = await shown('.versions section');
      expect([edited.includes('949'), delivered.includes('949')]).toEqual([false, true]);

      await link('History of this record').click();
      await link('The held record').click();
      await page.getByRole('heading', { name: 'As edited' }).waitFor();

      await link('Duplicates').click();
      await page.getByText('1 title is held more than once').waitFor();
      expect(await shown('.same-titles > li')).toEqual([expect.stringMatching(/gifts.*shop.*ISBN 9780306406157/s)]);
      const [download] = await Promise.all([page.waitForEvent('download'), link('Download as CSV').click()]);
      expect(readFileSync(await download.path(), 'utf8')).toContain(`1,shop,${ID},${TITLE},ISBN 9780306406157\n`);
      expect(faults).toEqual([]);
    },
  );
});
