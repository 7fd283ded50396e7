// When a message has changed on purpose, `vitest run apps/cli/test/guides.test.ts --update` writes it into the pages.
import { execFileSync } from 'node:child_process';
import { copyFileSync, readdirSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { freePort, hasServer, hasTool, sharedServer, startKoha, temporaryFolder } from '@accession/testing';
import { expect, onTestFinished, test } from 'vitest';
import { EXAMPLES } from './accession.ts';
import { reader } from './guides/reader.ts';

const CHECKOUT = join(EXAMPLES, '..');
const GUIDES = join(CHECKOUT, 'docs', 'guides');
const IN_ONE_FOLDER = [
  'first-import.md',
  'set-up-a-vendor.md',
  'send-to-vufind-or-blacklight.md',
  'find-trace-and-undo.md',
];
const WITH_A_SERVER = [...IN_ONE_FOLDER, 'send-to-koha.md', 'publish-open-data.md'];

async function expectTrue(page, { follow }) {
  await expect.soft(await follow(page)).toMatchFileSnapshot(page);
}

test('the example prints what the README shows', async () => {
  const { scripts } = JSON.parse(readFileSync(join(CHECKOUT, 'package.json'), 'utf8'));
  const example = scripts.example.replace(/pnpm --silent run accession|node \S+main.js/g, 'accession');
  await expectTrue(join(CHECKOUT, 'README.md'), reader({ 'npx -y pnpm@10 run example': example }));
});

test.skipIf(!hasServer('openssh') || !hasServer('solr') || !hasTool('curl'))(
  'the first four guides lead from a vendor’s SFTP server into Solr, and undo a month',
  async () => {
    const [vendor, { coreUrl }, port] = await Promise.all([vendorsServer(), sharedServer('solr'), freePort()]);
    const standIns = { ...vendor, 'http://localhost:8983/solr/biblio': coreUrl, ':8080/': `:${port}/` };
    const librarian = reader(standIns, { PORT: String(port) });
    for (const page of IN_ONE_FOLDER) await expectTrue(join(GUIDES, page), librarian);
  },
  300_000,
);

test('send-to-koha.md prints what it shows', async () => {
  const koha = await startKoha();
  onTestFinished(koha.stop);
  const standIns = { 'https://staff.example.org': koha.url, 'the password': koha.password };
  await expectTrue(join(GUIDES, 'send-to-koha.md'), reader(standIns));
});

test.skipIf(!hasTool('curl'))('publish-open-data.md prints what it shows', async () => {
  const port = await freePort();
  await expectTrue(join(GUIDES, 'publish-open-data.md'), reader({ ':8080/': `:${port}/` }, { PORT: String(port) }));
});

test.each(readdirSync(GUIDES).filter((page) => !WITH_A_SERVER.includes(page)))('%s prints what it shows', (page) =>
  expectTrue(join(GUIDES, page), reader()),
);

/** Puts Tidewater's files on OpenSSH, and gives the stand-ins for the guide's server. */
async function vendorsServer() {
  const { url, folder, keyFile, hostKey } = await sharedServer('openssh');
  for (const name of readdirSync(join(EXAMPLES, 'tidewater'))) {
    copyFileSync(join(EXAMPLES, 'tidewater', name), join(folder, name));
    utimesSync(join(folder, name), new Date('2026-03-02'), new Date('2026-03-02'));
  }
  // This server takes no passwords, so the guide's password unlocks a key instead.
  const lockedKey = join(temporaryFolder(), 'key');
  copyFileSync(keyFile, lockedKey);
  execFileSync('ssh-keygen', ['-p', '-a', '1', '-N', 'the password', '-f', lockedKey]);
  return {
    'sftp://library@ftp.example.com/out/': `${url}${folder}/`,
    'host key of ftp.example.com': `host key of ${new URL(url).host}`,
    'passwordFile: secrets/tidewater': `passwordFile: secrets/tidewater\n  keyFile: ${lockedKey}`,
    'SHA256:uNiVztksCsDhcc0u9e8BujQXVUpKZIDTMczCvj3tD2s': hostKey,
  };
}
