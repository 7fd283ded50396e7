import { execFileSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { existsSync, lstatSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder } from '@accession/testing';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { ExportFolder } from '../src/publishing/export-folder.ts';
import { PowerLoss } from './power-loss.ts';
import { textBelow } from './setting-up.ts';
import { disk } from './watched-disk.ts';

vi.mock('node:fs', async (real) => (await import('./watched-disk.ts')).watched(await real()));
vi.mock('node:fs/promises', async (real) => (await import('./watched-disk.ts')).watched(await real()));

const [WITH_XML, WITHOUT_XML] = [
  ['ttl', 'csv', 'xml'],
  ['ttl', 'csv'],
];
const NAMES = ['latest.json', 'dcat.ttl', 'latest.ttl', 'latest.csv', 'latest.xml'].map((end) => `c-${end}`);

const unwatch = () => void Object.assign(disk, { beforeStep() {}, afterFlush() {} });
afterEach(unwatch);

const shell = (cwd, script) => execFileSync('sh', ['-ec', script], { cwd });
const settle = (path, isRegistered = true) => new ExportFolder(path, 'c').settle(async () => isRegistered);
const viewOf = (path) =>
  NAMES.map((name) => (existsSync(join(path, name)) ? readFileSync(join(path, name), 'utf8') : undefined));

async function publish(path, extensions, register = async () => {}) {
  await settle(path);
  const folder = new ExportFolder(path, 'c');
  const draft = await folder.draft();
  try {
    const dumps = [];
    for (const extension of extensions) {
      dumps.push(await (await draft.open(extension)).add(`${extension} of ${draft.created}`).finish());
    }
    await folder.publish({ created: draft.created, revision: null, dumps }, register);
    return draft.created;
  } catch (error) {
    // This only closes the files, since a stopped disk removes none.
    for (const writer of draft.writers) await writer.discard().catch(() => {});
    throw error;
  }
}

/** Gives the time of the one set that all the names show. */
function expectOneSet([manifest, dcat, ...texts]) {
  const { created, dumps = [] } = JSON.parse(manifest ?? '{}');
  expect(texts.map((text) => text && hash('sha256', text))).toEqual(
    WITH_XML.map((extension) => dumps.find((dump) => dump.extension === extension)?.sha256),
  );
  expect(dcat && /dct:modified "(.*?)"/.exec(dcat)[1]).toBe(created);
  return created;
}

function expectOneWholeSet(path, { linked = true } = {}) {
  const view = viewOf(path);
  const shown = NAMES.filter((_, index) => view[index]);
  const hidden = linked && shown.length > 0 ? ['.c-latest', '.c-set-X'] : [];
  const others = readdirSync(path).filter((name) => !/^c-\d{17}\./.test(name));
  expect(others.map((name) => name.replace(/[\da-f]{12}$/, 'X')).sort()).toEqual([...hidden, ...shown].sort());
  for (const name of shown) expect(lstatSync(join(path, name)).isSymbolicLink(), name).toBe(linked);
  return expectOneSet(view);
}

function refuse(...calls) {
  disk.beforeStep = (call) => {
    if (calls.includes(call)) throw Object.assign(new Error('not on this disk'), { code: 'EPERM' });
  };
}

/** Stops the work for good before each of its steps in turn, on a new copy of the folder. */
async function* stopsOf(original, work) {
  const usual = disk.beforeStep;
  for (let steps = 0, wasStopped = true; wasStopped; steps++) {
    const path = temporaryFolder();
    shell(path, `cp -a "${original}/." .`);
    const power = new PowerLoss(path);
    let left = steps;
    disk.afterFlush = (flushed) => power.flush(flushed);
    disk.beforeStep = (call) => {
      if (left-- <= 0) throw new Error('stopped');
      usual(call);
    };
    await work(path).catch((error) => expect(error.message).toBe('stopped'));
    wasStopped = left < 0;
    unwatch();
    disk.beforeStep = usual;
    yield { path, afterPowerLoss: power.views(NAMES) };
  }
}

const AS_FORMAT_1 = `for name in c-latest.* c-dcat.ttl; do ln -f "$(realpath $name)" plain; mv plain $name; done
  rm -r .c-latest .c-set-*`;

const SHAPES = {
  'as it was written': 'cp -a "$FROM/." .',
  'of format 1': `cp -a "$FROM/." .; ${AS_FORMAT_1}`,
  'copied with cp -RP': 'cp -RP "$FROM/." .',
  'copied with cp -RL': 'cp -RL "$FROM/." .',
  'copied with tar': 'tar -cf - -C "$FROM" . | tar -xf -',
  'copied with tar -h': 'tar -chf - -C "$FROM" . | tar -xf -',
  'with only its link to a folder followed': 'cp -a "$FROM/." .; rm .c-latest; cp -RL "$FROM/.c-latest" .',
};

async function folderOf(extensions, shape = SHAPES['as it was written']) {
  const [from, path] = [temporaryFolder(), temporaryFolder()];
  const created = await publish(from, extensions);
  shell(path, `FROM="${from}"; ${shape}; rm -r "$FROM"/* "$FROM"/.c-*`);
  return { path, created };
}

async function expectChangeAtOnce({ path: original, created: before }, extensions) {
  const seen = [];
  for await (const { path, afterPowerLoss } of stopsOf(original, (path) => publish(path, extensions))) {
    const shown = expectOneSet(viewOf(path));
    seen.push(shown === before ? 'before' : shown && 'after');
    for (const view of afterPowerLoss) expect(expectOneSet(view) ?? '').toSatisfy((time) => time >= (before ?? ''));

    await settle(path);
    expect(expectOneWholeSet(path) ?? '').toSatisfy((time) => time >= (shown ?? ''));
    expect(await publish(path, WITH_XML)).toBe(expectOneWholeSet(path));
  }
  expect(seen.join()).toMatch(/^(before,)+(after,)+after$/);
}

describe('stopped before any step, the latest names show one set, and the next export goes on', () => {
  test('in an empty folder', () => expectChangeAtOnce({ path: temporaryFolder() }, WITH_XML));

  for (const shape of ['as it was written', 'of format 1']) {
    test(`in a folder ${shape}, as the MARCXML comes`, async () =>
      expectChangeAtOnce(await folderOf(WITHOUT_XML, SHAPES[shape]), WITH_XML));
    test(`in a folder ${shape}, as the MARCXML goes`, async () =>
      expectChangeAtOnce(await folderOf(WITH_XML, SHAPES[shape]), WITHOUT_XML));
  }

  test('on a disk with no hard links', async () => {
    refuse('link');
    await expectChangeAtOnce(await folderOf(WITH_XML), WITH_XML);
  });
});

test.each(Object.keys(SHAPES))('a folder %s gets its links with no change in view, and no new dump', async (shape) => {
  const { path: original, created } = await folderOf(WITH_XML, SHAPES[shape]);
  const before = viewOf(original);
  for await (const { path, afterPowerLoss } of stopsOf(original, settle)) {
    for (const view of [viewOf(path), ...afterPowerLoss]) expect(view).toEqual(before);
    await settle(path);
    expect(expectOneWholeSet(path)).toBe(created);
    expect(readdirSync(path).filter((name) => /\d{17}/.test(name))).toHaveLength(4);
  }
});

describe('a folder of format 1 with a pending manifest', () => {
  async function pendingFolder() {
    const { path, created } = await folderOf(WITH_XML);
    await expect(publish(path, WITHOUT_XML, () => Promise.reject(new Error('killed')))).rejects.toThrow('killed');
    shell(path, AS_FORMAT_1);
    return { path, created, pending: JSON.parse(readFileSync(join(path, 'c-pending.json'), 'utf8')) };
  }

  test.each([true, false])('shows one set at each step of settling: registered is %s', async (isRegistered) => {
    const { path: original, created, pending } = await pendingFolder();
    for await (const { path, afterPowerLoss } of stopsOf(original, (path) => settle(path, isRegistered))) {
      for (const view of [viewOf(path), ...afterPowerLoss]) {
        expect([created, pending.created]).toContain(expectOneSet(view));
      }
      await settle(path, isRegistered);
      expect(expectOneWholeSet(path)).toBe(isRegistered ? pending.created : created);
      expect(existsSync(join(path, pending.dumps[0].name))).toBe(isRegistered);
    }
  });

  test.each([true, false])('is mended if its names are of two sets: registered is %s', async (isRegistered) => {
    const { path, created, pending } = await pendingFolder();
    shell(path, `ln -f ${pending.dumps[0].name} c-latest.ttl`);
    await settle(path, isRegistered);
    expect(expectOneWholeSet(path)).toBe(isRegistered ? pending.created : created);
  });
});

test('on a disk with no links the names are plain files, and the next export mends a stop at any step', async () => {
  const { path: original } = await folderOf(WITH_XML, SHAPES['copied with cp -RL']);
  refuse('symlink', 'link');
  for await (const { path } of stopsOf(original, (path) => publish(path, WITHOUT_XML))) {
    await settle(path);
    expect(expectOneWholeSet(path, { linked: false })).toBeDefined();
  }
});

test.each(['as it was written', 'of format 1'])(
  'a withdrawal from a folder %s ends whole after any stop',
  async (shape) => {
    const { path: original, created } = await folderOf(WITH_XML, SHAPES[shape]);
    const forgotten = new Set();
    const withdraw = async (path, isResumed = false) => {
      const folder = new ExportFolder(path, 'c');
      await settle(path);
      const exports = isResumed && existsSync(join(path, '.c-withdrawn.json')) ? [] : await folder.ownExports();
      await folder.withdraw(exports, async ({ names }) => names.length === 4 && Boolean(forgotten.add(path)));
    };
    for await (const { path, afterPowerLoss } of stopsOf(original, withdraw)) {
      for (const view of [viewOf(path), ...afterPowerLoss]) expect([created, undefined]).toContain(expectOneSet(view));
      await withdraw(path, true);
      expect([textBelow(path), forgotten.has(path)]).toEqual(['', true]);
    }
  },
);

test('a copy that has left the links out gets them with the next export', async () => {
  const { path } = await folderOf(WITH_XML, 'cp -a "$FROM/." .; find . -type l -delete');
  expect(await new ExportFolder(path, 'c').latest()).toBeUndefined();
  expect(await publish(path, WITH_XML)).toBe(expectOneWholeSet(path));
});

test('a manifest that someone has removed does not come back', async () => {
  const { path: original, created } = await folderOf(WITH_XML);
  rmSync(join(original, 'c-latest.json'));
  for await (const { path } of stopsOf(original, (path) => publish(path, WITH_XML))) {
    expect((await new ExportFolder(path, 'c').latest())?.created).not.toBe(created);
  }
});

test('the latest names take no room of their own, and outlast their dumps', async () => {
  const { path, created } = await folderOf(WITH_XML);
  const { dumps } = await new ExportFolder(path, 'c').latest();
  expect(statSync(join(path, 'c-latest.ttl')).ino).toBe(statSync(join(path, dumps[0].name)).ino);
  for (const { name } of dumps) rmSync(join(path, name));
  await settle(path);
  expect(expectOneWholeSet(path)).toBe(created);
});
