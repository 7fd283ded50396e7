import { randomBytes } from 'node:crypto';
import type { Kind as RecordKind } from '@accession/records';
import type { Change } from '../../kind.ts';
import { FORMATS, type FormatName } from './formats.ts';

export interface Layout {
  readonly format: FormatName;
  /** The most records in a file. */
  readonly split: number;
}

/** A set that has not appeared in full yet. */
export interface FileSet {
  readonly number: number;
  readonly format: FormatName;
  readonly files: PlannedFile[];
  /** Once its files are written whole: their hidden and their final names, in the order in which they appear. */
  readonly renames?: readonly (readonly [from: string, to: string])[];
}

export interface PlannedFile {
  readonly name: string;
  readonly kind: RecordKind;
  readonly change: (typeof CHANGES)[Change['action']];
  records: number;
  /** The hidden files that hold its records so far, one for each batch. */
  readonly pieces: { readonly name: string; readonly bytes: number }[];
}

const CHANGES = { create: 'new', update: 'changed', delete: 'deleted' } as const;

/** Counts the change in the file of the set where it belongs, and begins that file if need be. */
export function placeIn(set: FileSet, { kind, action }: Change, destination: string, split: number): PlannedFile {
  const change = CHANGES[action];
  const isAlike = (file: PlannedFile): boolean => file.kind === kind && file.change === change;
  let file = set.files.findLast(isAlike);
  if (!file || file.records >= split) {
    const part = String(set.files.filter(isAlike).length + 1).padStart(4, '0');
    const name = `${stemOf(destination, set.number)}-${kind}-${change}-${part}.${FORMATS[set.format].extension}`;
    file = { name, kind, change, records: 0, pieces: [] };
    set.files.push(file);
  }
  file.records += 1;
  return file;
}

export function listName(destination: string, set: number): string {
  return `${stemOf(destination, set)}.json`;
}

/** A name that no loader's pattern fits, and that no other process makes. */
export function newHiddenName(destination: string, set: number): string {
  return `.${stemOf(destination, set)}.${randomBytes(8).toString('hex')}.part`;
}

/** The number of the set to which a file belongs, hidden or not. It is 0 for a file that is not this destination's. */
export function setNumberIn(name: string, destination: string): number {
  const rest = name.slice(name.indexOf(destination) + destination.length);
  return Number(/^-(\d{6,})(?:-[a-z -]+-\d+\.\w+|\.json|\.[\da-f]{16}\.part)$/.exec(rest)?.[1] ?? 0);
}

function stemOf(destination: string, set: number): string {
  return `${destination}-${String(set).padStart(6, '0')}`;
}
