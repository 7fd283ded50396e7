import { posix } from 'node:path';
import { Damage } from '../damage.ts';
import type { Bytes } from '../entry.ts';
import { tarText } from '../tar-header.ts';

/** One line of `bsdtar -tv`. */
export interface Listed {
  readonly name: string;
  readonly kind: 'file' | 'folder' | 'other';
  /** How much `bsdtar -xO` writes for it. */
  readonly size: number;
}

const LONGEST_LISTING = 128 * 1024 ** 2;
const LONGEST_LINE = 1024 ** 2;
// Mode, links, owner, group, size or device, three words of a date, and the name.
const LINE = /^(\S)\S{9,10} +\d+ +-?\d+ +-?\d+ +(\d+)(?:,\d+)? +\S+ +\d+ +\S+ (.*)$/s;
const LINK_TO = ' link to ';
const ESCAPES: Readonly<Record<string, string>> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** The lines, as Latin-1. `onUnfinished` sees each one that has begun, since bsdtar ends it only after the entry. */
export async function* linesOf(output: Bytes, onUnfinished?: (line: string) => void): AsyncGenerator<string> {
  let rest = '';
  let size = 0;
  for await (const piece of output) {
    size += piece.length;
    if (size > LONGEST_LISTING || rest.length > LONGEST_LINE) {
      throw new Damage('its list of entries is too long; deliver it as a zip or a tar');
    }
    const lines = (rest + piece.toString('latin1')).split('\n');
    rest = lines.pop() ?? '';
    yield* lines;
    onUnfinished?.(rest);
  }
}

export function parseListed(line: string): Listed | undefined {
  const [, type, size, spelt] = LINE.exec(line) ?? [];
  if (spelt === undefined) return undefined;
  const name = unescaped(spelt);
  if (type === 'd') return { name, kind: 'folder', size: 0 };
  if (type === '-' || type === 'h' || type === '?') return { name, kind: 'file', size: Number(size) };
  return { name: type === 'l' ? (name.split(' -> ')[0] ?? name) : name, kind: 'other', size: 0 };
}

/**
 * A hard link is listed as "NAME link to EARLIER", which a file could be called too. In a cpio, the content may come with
 * the last of a file's names. Those without it count as the links.
 */
export function withHardLinks(entries: readonly Listed[]): Listed[] {
  const earlier = new Set<string>();
  const linked = new Set<string>();
  const named = entries.map((entry) => {
    const at = entry.name.indexOf(LINK_TO);
    const target = entry.name.slice(at + LINK_TO.length);
    const isLink = at > 0 && earlier.has(target);
    const name = isLink ? entry.name.slice(0, at) : entry.name;
    if (isLink) linked.add(name).add(target);
    earlier.add(name);
    return { ...entry, name };
  });
  return named.map((entry) => (entry.size === 0 && linked.has(entry.name) ? { ...entry, kind: 'other' } : entry));
}

/** Reads an mtree with the one keyword `time`. */
export async function parseTimes(output: Bytes): Promise<(name: string) => Date | undefined> {
  const seconds = new Map<string, number>();
  const keyOf = (name: string): string => posix.resolve('/', name);
  for await (const line of linesOf(output)) {
    const [, name, time] = /^([^ ]+) time=(-?\d+)/.exec(line) ?? [];
    if (name !== undefined) seconds.set(keyOf(unescaped(name)), Number(time));
  }
  return (name) => {
    const time = seconds.get(keyOf(name));
    return time === undefined ? undefined : new Date(1000 * time);
  };
}

function unescaped(spelt: string): string {
  const bytes = spelt.replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
    code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
  );
  return tarText(Buffer.from(bytes, 'latin1'));
}
