import { isUtf8 } from 'node:buffer';
import { hash } from 'node:crypto';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { UsageError } from '@accession/config';
import { parseYamlFile, sectionOf } from '@accession/config/yaml';
import { replaceFile, Unwritable, whyUnwritable } from '@accession/disk';
import { z } from 'zod';
import { parseProfile } from '../profile-file.ts';
import { profileFolder, readProfileBytes, SourceWaits } from '../read.ts';
import { type Draft, DraftRefused, PARTS, plainOf, textOf } from './draft.ts';

export interface OpenedProfile {
  /** The name of its file, which may not be there yet. */
  readonly name: string;
  /** It differs after any change of the file. */
  readonly version: string;
  readonly draft: Draft;
  readonly whyUnsavable: string | undefined;
}

export class ProfileChanged extends DraftRefused {}

interface ProfileFile {
  readonly name: string;
  readonly path: string;
  readonly bytes?: Buffer;
}

const NO_FILE_NAME = /^\.|[/\\\p{Cc}]/u;
const LONGEST_NAME_BYTES = 255;

/** Throws `SourceWaits` if the rules and checks cannot be told apart from the rest of the file. */
export async function openProfile(data: string, source: string): Promise<OpenedProfile> {
  const file = await fileOf(data, source);
  return { name: file.name, version: versionOf(file), draft: draftIn(file), whyUnsavable: await whyUnsavable(file) };
}

/** Changes only the lines of the parts that differ. Throws `DraftRefused`, and has then written nothing. */
export async function saveDraft(data: string, source: string, version: string, draft: Draft): Promise<void> {
  const wanted = plainOf(draft);
  const file = await fileOf(data, source);
  const changed = new ProfileChanged(`${file.name} has changed since this page was opened`);
  if (versionOf(file) !== version) throw changed;
  const saved = draftIn(file);
  const parts = PARTS.filter((part) => textOf(part, draft) !== textOf(part, saved));
  if (parts.length === 0) return;
  const obstacle = await whyUnsavable(file);
  if (obstacle) throw new DraftRefused(obstacle);

  let text = file.bytes?.toString() ?? '';
  for (const part of parts) text = sectionOf(text, part)?.replacedBy(textOf(part, draft)) ?? text;
  const bytes = Buffer.from(text);
  try {
    parseProfile(file.name, file.name, bytes);
    requireOtherKeysUnchanged(wanted, file, bytes);
    if (!(await replaceFile(file.path, file.bytes, bytes))) throw changed;
  } catch (error) {
    if (error instanceof Unwritable) throw new DraftRefused(cannotSave(file, error.message));
    throw error instanceof UsageError && !(error instanceof DraftRefused) ? new DraftRefused(error.message) : error;
  }
}

/** An anchor in the rules could give another key a new value, though none of that key's lines has changed. */
function requireOtherKeysUnchanged(wanted: Record<string, unknown>, { name, bytes }: ProfileFile, next: Buffer): void {
  const plain = (content: Buffer): object => ({
    rules: '',
    checks: '',
    ...parseYamlFile(name, content, z.unknown()).plain,
  });
  let rest = bytes?.toString() ?? '';
  // The old rules may be unreadable, and are what is being mended.
  for (const part of PARTS) rest = sectionOf(rest, part)?.replacedBy('') ?? rest;
  if (isDeepStrictEqual(plain(next), { ...plain(Buffer.from(rest)), ...wanted })) return;
  throw new DraftRefused(`this text would change other keys of ${name} too: leave out the anchors that begin with &`);
}

async function fileOf(data: string, source: string): Promise<ProfileFile> {
  const name = `${source}.yaml`;
  const file = await readProfileBytes(data, source);
  if (file) return file;
  if (NO_FILE_NAME.test(name) || Buffer.byteLength(name) > LONGEST_NAME_BYTES)
    throw new SourceWaits('this source cannot have a profile, since no file can have its name');
  return { name, path: join(profileFolder(data), name) };
}

function draftIn({ name, bytes = Buffer.alloc(0) }: ProfileFile): Draft {
  const [rules, checks] = PARTS.map((part) => (isUtf8(bytes) ? sectionOf(bytes.toString(), part) : undefined));
  if (rules && checks) return { rules: rules.text, checks: checks.text };
  throw new SourceWaits(`${name} can be edited here only if it is valid YAML in UTF-8, with each key on its own line`);
}

function versionOf({ bytes }: ProfileFile): string {
  return bytes ? hash('sha256', bytes) : 'none';
}

async function whyUnsavable(file: ProfileFile): Promise<string | undefined> {
  const obstacle = await whyUnwritable(file.path);
  return obstacle && cannotSave(file, obstacle);
}

function cannotSave({ name }: ProfileFile, obstacle: string): string {
  return `config/sources/${name} cannot be saved from here: ${obstacle}`;
}
