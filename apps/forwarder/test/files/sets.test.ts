import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasServer, hasTool, sharedServer, temporaryFolder } from '@accession/testing';
import { describe, expect, test } from 'vitest';
import { FilesConnection } from '../../src/kinds/files/connection.ts';
import { files } from '../../src/kinds/files/index.ts';
import { localFolder } from '../../src/kinds/files/local-folder.ts';
import { adapterOf, batchOf, change, contextOf, outgoing } from '../direct.ts';
import { applySets, recordsIn } from './read-sets.ts';

const ISO = adapterOf(files, 'folder: out');
const book = (action, id, title = 'Café', adapter = ISO) => change(adapter, action, id, `245 00$a${title}`);

async function sendSet(adapter, context, ...batches) {
  const connection = await adapter.connect(context);
  try {
    const answers = [];
    for (const changes of batches) answers.push(...(await connection.send(batchOf(...changes))));
    await connection.finish();
    return answers;
  } finally {
    await connection.close();
  }
}

async function onSftp() {
  const { url, folder, keyFile, hostKey } = await sharedServer('openssh');
  return { folder, yaml: `url: ${url}${folder}\nkeyFile: ${keyFile}\nhostKey: ${hostKey}` };
}

async function inFolder() {
  const folder = join(temporaryFolder(), 'not yet');
  return { folder, yaml: `folder: ${folder}` };
}

describe.skipIf(!hasTool('yaz-marcdump'))('sets of files', () => {
  const places = [
    { place: 'a folder', open: inFolder, format: 'iso2709', end: 'mrc' },
    { place: 'a folder', open: inFolder, format: 'marcxml', end: 'xml' },
    ...(hasServer('openssh') ? [{ place: 'SFTP', open: onSftp, format: 'marcxml', end: 'xml' }] : []),
  ];
  test.each(places)('in $place, as $format: split by kind, change and size', async ({ open, format, end }) => {
    const { folder, yaml } = await open();
    const adapter = adapterOf(files, `${yaml}\nformat: ${format}\nsplit: 3`);
    const one = (action, id) => book(action, id, 'Café', adapter);
    const answers = await sendSet(
      adapter,
      contextOf(),
      [one('delete', 'a'), one('create', 'b'), one('create', 'c')],
      [one('create', 'd'), one('create', 'e'), one('update', 'f'), { ...one('create', 'g'), kind: 'holdings' }],
    );
    const expected = {
      [`test-000001-bibliographic-changed-0001.${end}`]: 'f',
      [`test-000001-bibliographic-deleted-0001.${end}`]: 'a',
      [`test-000001-bibliographic-new-0001.${end}`]: 'bcd',
      [`test-000001-bibliographic-new-0002.${end}`]: 'e',
      [`test-000001-holdings-new-0001.${end}`]: 'g',
    };
    expect(readdirSync(folder).sort()).toEqual([...Object.keys(expected), 'test-000001.json']);
    expect(answers.map(({ remoteId }, at) => expected[remoteId]?.includes('abcdefg'.charAt(at)))).not.toContain(false);
    const list = JSON.parse(readFileSync(join(folder, 'test-000001.json'), 'utf8'));
    expect(list.files).toHaveLength(5);
    for (const { name, records, sha256 } of list.files) {
      const ids = [...(expected[name] as string)];
      expect(recordsIn(join(folder, name))).toEqual(ids.map((id) => ({ id, title: 'Café', isDeleted: id === 'a' })));
      expect(records).toBe(ids.length);
      expect(execFileSync('sha256sum', [name], { cwd: folder, encoding: 'utf8' })).toContain(sha256);
    }
  });

  test('whichever step is the last before a crash, a loader that takes the files away gets each record once', async () => {
    let crashes = 0;
    for (let hasCrashed = true; hasCrashed; crashes++) {
      const [folder, loaded, context] = [temporaryFolder(), temporaryFolder(), contextOf()];
      const load = () => {
        for (const name of readdirSync(folder).filter((one) => !one.startsWith('.'))) {
          expect(readdirSync(loaded)).not.toContain(name);
          renameSync(join(folder, name), join(loaded, name));
        }
      };
      let steps = 0;
      const dying = (object, ...methods) => {
        const die =
          (name) =>
          async (...args) => {
            await object[name](...args);
            if (steps++ === crashes) throw new Error('killed');
          };
        return { ...object, ...Object.fromEntries(methods.map((name) => [name, die(name)])) };
      };
      const place = await localFolder(folder);
      const layout = { format: 'iso2709', split: 2 } as const;
      const batches = [batchOf(book('create', 'a')), batchOf(book('create', 'b'), book('create', 'c'))];
      const first = new FilesConnection(dying(place, 'write', 'rename', 'remove'), layout, {
        ...context,
        notes: dying(context.notes, 'set'),
      });
      hasCrashed = await (async () => {
        for (; batches[0]; batches.shift()) await first.send(batches[0]);
        await first.finish();
        return false;
      })().catch(({ message }) => expect(message).toBe('killed') ?? true);
      load();

      const second = new FilesConnection(place, layout, context);
      const [{ token, changes } = batchOf()] = batches;
      const settled = await second.settle(changes.map((one) => ({ ...one, token })));
      const left = batches.flatMap((batch) => batch.changes).filter((_, at) => !settled[at]);
      const action = left.some(({ id }) => id === 'a') ? 'create' : 'update';
      await second.send(batchOf(book(action, 'a', 'Later'), ...left.filter(({ id }) => id !== 'a')));
      await second.finish();
      load();
      expect(applySets(loaded).map(({ id, title }) => `${id} ${title}`)).toEqual(['a Later', 'b Café', 'c Café']);
      expect(readdirSync(folder)).toEqual([]);
      const numbers = readdirSync(loaded).flatMap((name) => /^test-(\d+)\.json/.exec(name)?.[1] ?? []);
      expect(numbers.map(Number)).toEqual(numbers.map((_, at) => at + 1));
    }
    expect(crashes).toBeGreaterThan(15);
  });

  test('a record too long for ISO 2709 is rejected, and can still be deleted', async () => {
    const { folder, yaml } = await inFolder();
    const [adapter, long] = [adapterOf(files, yaml), `245 00$a${'x'.repeat(10_000)}`];
    expect(adapter.render(outgoing('a', [long])).reason).toMatch(/may have 9,999.*format: marcxml/);
    const [{ remoteId }] = await sendSet(adapter, contextOf(), [change(adapter, 'delete', 'a', long)]);
    expect(recordsIn(join(folder, remoteId))).toEqual([{ id: 'a', isDeleted: true }]);
  });
});

test('nothing shows before the set ends, and a set whose folder has gone is not taken for sent', async () => {
  const { folder, yaml } = await inFolder();
  const connection = await adapterOf(files, yaml).connect(contextOf());
  await connection.send(batchOf(book('create', 'a')));
  expect(readdirSync(folder)).toEqual([expect.stringMatching(/^\..*\.part$/)]);
  renameSync(folder, `${folder} away`);
  mkdirSync(folder);
  await expect(connection.finish()).rejects.toThrow('set 1 cannot be finished');
  rmSync(folder, { recursive: true });
  renameSync(`${folder} away`, folder);
  await connection.finish();
  expect(readdirSync(folder).sort()).toEqual(['test-000001-bibliographic-new-0001.mrc', 'test-000001.json']);
});

test("a new job store numbers on from the folder's sets, and other files stay", async () => {
  const folder = temporaryFolder();
  const theirs = ['.test-notes', 'test-000007.json', 'test-2-000009.json', 'test-20240101.mrc'];
  for (const name of theirs) writeFileSync(join(folder, name), '');
  await sendSet(adapterOf(files, `folder: ${folder}`), contextOf(), [book('create', 'a')]);
  expect(readdirSync(folder).sort()).toEqual(
    [...theirs, 'test-000008-bibliographic-new-0001.mrc', 'test-000008.json'].sort(),
  );
});

test.skipIf(!hasServer('openssh'))('a folder that the SFTP server lacks is named', async () => {
  const { yaml } = await onSftp();
  await expect(adapterOf(files, yaml.replace('\n', '/absent\n')).connect(contextOf())).rejects.toThrow(
    /no folder .*absent/,
  );
});

test.each([
  ['split: 5', 'expected either folder or url'],
  ['folder: a\nurl: sftp://me@example.org/a', 'expected either folder or url'],
  ['folder: sftp://me@example.org/a', 'belongs after url'],
  ['url: sftp://me:hunter2@example.org/a', /^(?!.*hunter2).*holds a password/],
  ['folder: a\nsplit: 0', 'line 4: "split" is wrong'],
])('%j is refused', (yaml, message) => {
  expect(() => adapterOf(files, yaml)).toThrow(message);
});
