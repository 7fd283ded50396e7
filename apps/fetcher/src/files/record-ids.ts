import { BadDelivery, entriesOf } from '@accession/archives';
import { DEFAULT_RECORD_BYTES, identityBy, isBlank, type Parsed, readEntry } from '@accession/records';
import { meaningOf } from '@accession/sources';
import type { Fetching } from '../fetching.ts';
import type { Copy } from './download.ts';

const MOST_SAMPLED = 2000;
const READING = { maxRecordBytes: DEFAULT_RECORD_BYTES, baseIri: 'file:///', contexts: { files: {}, hosts: [] } };

/** Ids from all through the file, at even distances. A small file gives them all. */
export async function sampleOfIds(copy: Copy, fetching: Fetching): Promise<string[]> {
  let sample: string[] = [];
  let [count, distance] = [0, 1];
  for await (const id of idsIn(copy, fetching)) {
    if (count++ % distance !== 0 || sample.push(id) < MOST_SAMPLED) continue;
    sample = sample.filter((_, index) => index % 2 === 0);
    distance *= 2;
  }
  return sample;
}

/** Those of the ids that the file has. */
export async function idsAmong(wanted: ReadonlySet<string>, copy: Copy, fetching: Fetching): Promise<Set<string>> {
  const found = new Set<string>();
  for await (const id of idsIn(copy, fetching)) if (wanted.has(id)) found.add(id);
  return found;
}

async function* idsIn(
  { path, name }: Copy,
  { profile, settings, signal, onProgress }: Fetching,
): AsyncIterable<string> {
  onProgress(`comparing ${name} with other editions`);
  try {
    for await (const entry of entriesOf(path, { settings, openNested: true, signal })) {
      const { ignore, deletes } = meaningOf(profile.files, [name, ...entry.path]);
      if (ignore || deletes) continue;
      const options = { ...READING, name: entry.path.at(-1) ?? name, encoding: profile.encoding };
      for await (const parsed of readEntry(entry.content, options)) yield* idsOf(parsed, profile.id);
    }
  } catch (error) {
    // Its job will say what is wrong with it.
    if (!(error instanceof BadDelivery)) throw error;
  }
}

function idsOf(parsed: Parsed, idFields: readonly string[] | undefined): string[] {
  if (parsed.kind === 'triples') return parsed.triples.map(({ subject }) => subject).filter((id) => !isBlank(id));
  const identity = parsed.kind === 'marc' && identityBy(parsed.record, idFields);
  return identity ? [identity.match ?? identity.id] : [];
}
