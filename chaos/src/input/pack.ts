import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Delivery, MarcInput } from './deliveries.ts';

export const TITLE = 'http://purl.org/dc/terms/title';
export const PART = 'https://example.org/part';
export const NOTE = 'https://example.org/note';
export const BROKEN_ENTRY = 'broken.ttl';

/** Writes the delivery into the folder, with none of the product's code. */
export function pack({ name, marc, rdf, brokenTurtle }: Delivery, folder: string): void {
  const entries = new Map<string, string | Buffer>([
    ['titles.nt', rdf.map(({ id, title }) => `<${id}> <${TITLE}> "${title}" .\n`).join('')],
    ...marc.map(({ entry, records }) => [entry, Buffer.concat(records.map(iso2709))] as const),
    ['parts.ttl', rdf.map(({ id, title }) => `<${id}> <${PART}> [ <${NOTE}> "${title}" ] .\n`).join('')],
    ['readme.txt', 'This entry holds no records.\n'],
  ]);
  if (brokenTurtle) entries.set(BROKEN_ENTRY, `@prefix ex: <https://example.org/> .\nex:a ex:b "${brokenTurtle}\n`);

  const unpacked = join(folder, 'unpacked');
  for (const [entry, content] of entries) {
    mkdirSync(dirname(join(unpacked, entry)), { recursive: true });
    writeFileSync(join(unpacked, entry), content);
  }
  execFileSync('bsdtar', ['-a', '-cf', join(folder, name), '-C', unpacked, ...entries.keys()]);
  rmSync(unpacked, { recursive: true });
}

function iso2709(input: MarcInput): Buffer {
  if (input.kind === 'bad') {
    return Buffer.from(`${digits(input.mark.length + 26, 5)}nam a2200025 i 4500${input.mark}\x1e\x1d`);
  }
  const fields = [
    ['001', input.id],
    ...(input.doi ? [['024', `7 \x1fa${input.doi}\x1f2doi`]] : []),
    // With this in common, two versions of a record are never taken for different works.
    ['035', `  \x1fa(Example)work-${input.id}`],
    ['245', `00\x1fa${input.title}`],
  ];
  let [directory, data] = ['', ''];
  for (const [tag, text] of fields) {
    directory += `${tag}${digits(Buffer.byteLength(`${text}\x1e`), 4)}${digits(Buffer.byteLength(data), 5)}`;
    data += `${text}\x1e`;
  }
  const base = 24 + directory.length + 1;
  const length = digits(base + Buffer.byteLength(data) + 1, 5);
  const status = input.kind === 'deletion' ? 'd' : 'n';
  return Buffer.from(`${length}${status}am a22${digits(base, 5)} i 4500${directory}\x1e${data}\x1d`);
}

function digits(number: number, width: number): string {
  return String(number).padStart(width, '0');
}
