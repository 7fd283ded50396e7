import { hash } from 'node:crypto';
import { basename } from 'node:path';
import { about, parseYamlFile } from '@accession/config/yaml';
import { sourceKey } from '@accession/decisions';
import { Editor } from '@accession/sources/rules';
import { z } from 'zod';
import type { Adapter, DestinationKind, Folders } from './kind.ts';
import { KINDS } from './kinds/index.ts';

export interface Destination {
  readonly name: string;
  /** What the job store knows the destination by. Another name, type or address gives another key. */
  readonly key: string;
  /** A hash of its file, less the comments, the layout and `paused`. */
  readonly digest: string;
  readonly isPaused: boolean;
  hasSource(source: string): boolean;
  /** The sources that its file names and that are not among the known ones. They may be typing errors. */
  sourcesNotAmong(known: readonly string[]): string[];
  /** The keys of the preferred sources, the best first. */
  readonly prefer: readonly string[];
  /** Applies its `rules`, if it has any. */
  readonly editor: Editor | undefined;
  readonly adapter: Adapter;
}

export const DESTINATION_FILE = z.union(KINDS.map(({ schema }) => schema));

const TYPES = KINDS.map(({ type }) => type);
const TYPE = z.looseObject({
  type: about(z.enum(TYPES, `expected one of ${TYPES.join(', ')}`), 'The kind of destination.', 'solr'),
});

/** Throws a `UsageError` that names the path and the line. */
export function parseDestination(
  { name, path, bytes }: { readonly name: string; readonly path: string; readonly bytes: Uint8Array },
  folders: Folders,
): Destination {
  const { type } = parseYamlFile(path, bytes, TYPE).value;
  const kind = KINDS.find((one) => one.type === type) as DestinationKind;
  const file = parseYamlFile(path, bytes, kind.schema);
  const adapter = kind.configure(file.value, folders);
  const sources = file.value.sources.join() === 'all' ? [] : file.value.sources;
  const keys = new Set(sources.map(sourceKey));
  const { prefer = [] } = file.value;
  const { paused, ...plain } = file.plain;
  return {
    name,
    key: hash('sha256', JSON.stringify([name.normalize('NFC'), type, adapter.address])).slice(0, 16),
    digest: hash('sha256', JSON.stringify(plain)),
    isPaused: file.value.paused ?? false,
    sourcesNotAmong: (known) =>
      [...new Set([...sources, ...prefer])].filter((one) => !known.map(sourceKey).includes(sourceKey(one))),
    hasSource: (source) => keys.size === 0 || keys.has(sourceKey(source)),
    prefer: prefer.map(sourceKey),
    editor: file.value.rules.length > 0 ? new Editor(basename(path), file) : undefined,
    adapter,
  };
}
