import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';

export type StoreName = 'embedded' | 'servers' | 'melinda' | 'ids';

function pathOf(store: StoreName, name: string) {
  return fileURLToPath(new URL(`${store}/${name}.br`, import.meta.url));
}

export function keep(store: StoreName, name: string, content: string | Buffer) {
  mkdirSync(dirname(pathOf(store, name)), { recursive: true });
  // A write-ahead log repeats its pages, farther apart than gzip can see.
  const params = { [constants.BROTLI_PARAM_LGWIN]: constants.BROTLI_MAX_WINDOW_BITS };
  writeFileSync(pathOf(store, name), brotliCompressSync(content, { params }));
}

export function kept(store: StoreName, name: string) {
  return keptBytes(store, name).toString();
}

export function keepFolder(store: StoreName, folder: string) {
  const args = ['-cf', '-', '--sort=name', '--owner=0', '--group=0', '--numeric-owner', '-C', folder, '.'];
  keep(store, 'folder.tar', execFileSync('tar', args, { maxBuffer: 1 << 28 }));
}

export function restoreFolder(store: StoreName, folder: string) {
  execFileSync('tar', ['-xf', '-', '-C', folder], { input: keptBytes(store, 'folder.tar') });
}

function keptBytes(store: StoreName, name: string) {
  return brotliDecompressSync(readFileSync(pathOf(store, name)));
}
