import { createHash, randomBytes } from 'node:crypto';
import { buffer, text } from 'node:stream/consumers';
import { UsageError } from '@accession/config';
import { collect } from '@accession/testing';
import { expect, test } from 'vitest';
import type { Storage } from '../src/index.ts';

const MIB = 1024 * 1024;
const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');
const keysOf = async (storage, prefix) => (await collect(storage.list(prefix))).sort();

export async function* inPieces(bytes, size = 999_983) {
  for (let start = 0; start < bytes.length; start += size) yield bytes.subarray(start, start + size);
}

/** `newPlace` makes an empty folder or bucket, and gives a function that opens it. */
export function storageContract(newPlace: () => Promise<() => Promise<Storage>>) {
  const newStorage = async () => (await newPlace())();

  test('a file is read as it was last written, also by another opener', async () => {
    const open = await newPlace();
    const storage = await open();
    await storage.write('a/b.json', 'an older and longer text');
    await storage.write('a/b.json', '"é中"');
    const other = await open();
    expect(await text(other.read('a/b.json'))).toBe('"é中"');
    expect(await other.readStart('a/b.json', 3)).toEqual(Buffer.from('"é'));
    expect(await other.readStart('a/b.json', 100)).toEqual(Buffer.from('"é中"'));
  });

  test('an open file gives any part of its own version, and never a later one', async () => {
    const storage = await newStorage();
    const bytes = randomBytes(100_000);
    await storage.write('a/b.json', inPieces(bytes));
    const file = await storage.open('a/b.json');
    expect(file.bytes).toBe(100_000);
    expect(sha256(await buffer(file.read(5, 99_000)))).toBe(sha256(bytes.subarray(5, 99_000)));

    await storage.write('a/b.json', inPieces(randomBytes(100_000)));
    const later = await storage.open('a/b.json');
    expect(later.version).not.toBe(file.version);
    const outcome = await buffer(file.read(0, 100_000)).then(sha256, (error) => error.message);
    expect(outcome).toMatch(new RegExp(`${sha256(bytes)}|was replaced`));
    await Promise.all([file.close(), later.close()]);
    expect([await storage.open('a'), await storage.open('a/c.json')]).toEqual([undefined, undefined]);
  });

  test('an empty file differs from a missing one', async () => {
    const storage = await newStorage();
    await storage.write('empty.json', '');
    expect(await storage.readStart('empty.json', 10)).toHaveLength(0);
    expect(await text(storage.read('empty.json'))).toBe('');
    expect(await storage.readStart('a/missing.json', 10)).toBeUndefined();
    await expect(text(storage.read('a/missing.json'))).rejects.toThrow('a/missing.json');
  });

  test.each([8 * MIB, 8 * MIB + 1])('a stream of %i bytes arrives whole', async (size) => {
    const storage = await newStorage();
    const bytes = randomBytes(size);
    await storage.write('large.json', inPieces(bytes));
    expect(sha256(await buffer(storage.read('large.json')))).toBe(sha256(bytes));
  });

  test.each([10, 8 * MIB + 10])('a stream that fails after %i bytes leaves the old file', async (size) => {
    const storage = await newStorage();
    await storage.write('a/b.json', 'old');
    async function* failing() {
      yield Buffer.alloc(size);
      throw new Error('the source broke');
    }
    await expect(storage.write('a/b.json', failing())).rejects.toThrow('the source broke');
    expect(await text(storage.read('a/b.json'))).toBe('old');
    expect(await keysOf(storage, 'a/')).toEqual(['a/b.json']);
  });

  test('many files are written, listed by prefix and removed', async () => {
    const storage = await newStorage();
    const keys = Array.from({ length: 40 }, (_, index) => `top/a/${index}/x.json`).sort();
    await storage.writeAll([...keys, 'top/ab/x.json', 'top/x.json'].map((key) => ({ key, content: key })));
    expect(await keysOf(storage, 'top/a/')).toEqual(keys);
    expect((await storage.folders('top/')).sort()).toEqual(['a', 'ab']);
    expect(await text(storage.read('top/a/39/x.json'))).toBe('top/a/39/x.json');

    await storage.remove([...keys, 'never/there.json']);
    expect(await keysOf(storage, 'top/')).toEqual(['top/ab/x.json', 'top/x.json']);
    expect(await storage.folders('top/')).toEqual(['ab']);
    expect(await keysOf(storage, 'nothing/')).toEqual([]);
    expect(await storage.folders('nothing/')).toEqual([]);
  });

  test('keys that look alike in a URL are different files', async () => {
    const storage = await newStorage();
    const names = ['a+b', 'a b', 'a#b', 'a?b', 'a%2Bb', 'a%20b', 'a&<b>', ' a ', 'é中', 'x'.repeat(255)];
    const keys = names.map((name) => `k/${name}/x.json`).sort();
    await storage.writeAll(keys.map((key) => ({ key, content: key })));
    expect(await keysOf(storage, 'k/')).toEqual(keys);
    for (const key of keys) expect(await text(storage.read(key))).toBe(key);
  });

  test('a key that some store cannot hold is refused', async () => {
    const storage = await newStorage();
    const long = `${'x'.repeat(250)}/`.repeat(5);
    for (const key of ['../x', 'a/../x', '/x', 'a//x', 'a/./x', 'a\\x', 'a\nx', 'é'.repeat(128), `${long}x`]) {
      await expect(storage.write(key, '')).rejects.toThrow('cannot be a key');
    }
  });

  test('the format version comes with the first file, and a newer one is refused by name', async () => {
    const open = await newPlace();
    const storage = await open();
    expect(await storage.readStart('.accession-format', 100)).toBeUndefined();
    await storage.write('a.json', '');
    expect(JSON.parse(await text(storage.read('.accession-format')))).toEqual({ 'format-version': 2 });

    await storage.write('.accession-format', '{"format-version":3}');
    await expect(open()).rejects.toThrow(UsageError);
    await expect(open()).rejects.toThrow(`${storage.location} has format version 3`);
  });

  test('a store of format 1 is read as it is, and becomes format 2 at the first write', async () => {
    const open = await newPlace();
    await (await open()).write('.accession-format', '{"format-version":1}');
    const storage = await open();
    const version = async () => JSON.parse(await text(storage.read('.accession-format')))['format-version'];
    expect(await version()).toBe(1);
    await storage.writeAll([{ key: 'a.json', content: '' }]);
    expect(await version()).toBe(2);
  });
}
