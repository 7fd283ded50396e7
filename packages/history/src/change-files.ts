import { UsageError } from '@accession/config';
import { type Feed, isForCatalogue, type Job, shortId } from '@accession/jobs';
import {
  MARCXML_CLOSING,
  MARCXML_OPENING,
  type MarcRecord,
  rdfTriples,
  recordFromText,
  toIso2709,
  toMarcXml,
  without,
} from '@accession/records';
import { resolveIdClashes } from './id-clashes.ts';
import { type ChangeKind, type NetChange, NetChanges } from './net-changes.ts';

export interface ChangeFile {
  readonly name: string;
  /** How many records it is about. */
  readonly records: number;
  readonly content: AsyncIterable<Uint8Array>;
}

export interface ChangeFileOptions {
  readonly marc: 'iso2709' | 'marcxml';
  readonly scratch: string;
  readonly signal?: AbortSignal;
}

const KINDS: readonly ChangeKind[] = ['created', 'updated', 'deleted'];

/**
 * The net effect of the jobs, as files for another system, which can be read until `work` returns.
 * A format's files are all there, also the empty ones, if the jobs changed any record of that format.
 */
export async function withChangeFiles<T>(
  feed: Feed,
  jobs: readonly Job[],
  options: ChangeFileOptions,
  work: (files: ChangeFile[]) => Promise<T>,
): Promise<T> {
  for (const job of jobs) requireVersions(job);
  const inOrder = [...new Map(jobs.map((job) => [job.id, job])).values()].sort((a, b) => a.number - b.number);
  const changes = await NetChanges.of(feed, inOrder, options.scratch, options.signal);
  try {
    await resolveIdClashes(
      changes,
      jobs.map(({ source }) => source),
      { ...options, feed },
    );
    const marc = changes.count('marc', KINDS) > 0 ? marcFiles(changes, options.marc) : [];
    return await work([...marc, ...(changes.count('rdf', KINDS) > 0 ? rdfFiles(changes) : [])]);
  } finally {
    changes.close();
  }
}

function requireVersions({ id, target, dryRun, pruned }: Job): void {
  const job = `job ${shortId(id)}`;
  if (!isForCatalogue({ target }))
    throw new UsageError(`${job} went to ${target}, so its records are in that system already`);
  if (dryRun) throw new UsageError(`${job} was a dry run, and changed nothing`);
  if (pruned) throw new UsageError(`the versions of ${job} have been pruned`);
}

function marcFiles(changes: NetChanges, syntax: ChangeFileOptions['marc']): ChangeFile[] {
  const write = syntax === 'marcxml' ? marcXml : iso2709;
  return KINDS.map((kind) => ({
    name: `${kind}.${syntax === 'marcxml' ? 'xml' : 'mrc'}`,
    records: changes.count('marc', [kind]),
    content: write(changes.list('marc', [kind])),
  }));
}

async function* iso2709(changes: AsyncIterable<NetChange>): AsyncIterable<Uint8Array> {
  for await (const change of changes) {
    const written = toIso2709(marcOf(change));
    if (written.kind !== 'written') throw new UsageError(`${change.id}: ${written.reason}; ask for MARCXML`);
    yield written.bytes;
  }
}

async function* marcXml(changes: AsyncIterable<NetChange>): AsyncIterable<Uint8Array> {
  yield Buffer.from(MARCXML_OPENING);
  for await (const change of changes) yield Buffer.from(toMarcXml(marcOf(change)));
  yield Buffer.from(MARCXML_CLOSING);
}

function marcOf(change: NetChange): MarcRecord {
  const record = recordFromText(change, change.after ?? change.before ?? '').data as MarcRecord;
  return change.after === null
    ? { ...record, leader: `${record.leader.slice(0, 5)}d${record.leader.slice(6)}` }
    : record;
}

/** A triple store takes the first two. Another Accession takes the last two, since it works on whole records. */
function rdfFiles(changes: NetChanges): ChangeFile[] {
  const file = (
    name: string,
    kinds: ChangeKind[],
    pick: (before: string[], after: string[]) => string[],
  ): ChangeFile => {
    const content = async function* (): AsyncIterable<Uint8Array> {
      for await (const change of changes.list('rdf', kinds)) {
        yield Buffer.from(pick(linesOf(change, change.before), linesOf(change, change.after)).join(''));
      }
    };
    return { name, records: changes.count('rdf', kinds), content: content() };
  };
  return [
    file('added.nt', ['created', 'updated'], (before, after) => without(after, before)),
    file('removed.nt', ['updated', 'deleted'], (before, after) => without(before, after)),
    file('records-to-replace.nt', ['created', 'updated'], (_, after) => after),
    file('records-to-delete.nt', ['deleted'], (before) => before),
  ];
}

/** Blank nodes have the labels that they have in the dumps. */
function linesOf({ source, id }: NetChange, text: string | null): string[] {
  return text === null
    ? []
    : rdfTriples(source, id, text).map(({ subject, predicate, object }) => `${subject} ${predicate} ${object} .\n`);
}
