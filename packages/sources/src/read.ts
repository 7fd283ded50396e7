import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { UsageError } from '@accession/config';
import { sourceKey } from '@accession/decisions';
import { dataFolder } from '@accession/disk';
import type { StoredProfile } from '@accession/jobs';
import type { Profile } from './profile-file.ts';

/** A source's deliveries must wait until someone has seen to its profile. Other sources go on. */
export class SourceWaits extends UsageError {}

export interface ProfileFile {
  readonly name: string;
  readonly source: string;
}

/** Notepad adds the `.txt`. */
const PROFILE_NAME = /^([^.].*?)\.ya?ml(\.txt)?$/i;

interface ProfileBytes {
  readonly name: string;
  readonly path: string;
  readonly bytes: Buffer;
}

export function profileFolder(data: string): string {
  return join(dataFolder(data).config, 'sources');
}

/** The sources that have a profile, as their files spell them. */
export async function sourcesWithProfiles(data: string): Promise<string[]> {
  return [...new Set((await profileFiles(data)).map(({ source }) => source))];
}

/** Reads the source's profile anew each time. Throws `SourceWaits` if it is there but wrong. */
export async function readProfile(data: string, source: string): Promise<Profile | undefined> {
  const file = await readProfileBytes(data, source);
  return file && parse(file.path, file.name, file.bytes);
}

/** The source's profile as it lies on disk, right or wrong. */
export async function readProfileBytes(data: string, source: string): Promise<ProfileBytes | undefined> {
  const [file, second] = (await profileFiles(data)).filter((one) => sourceKey(one.source) === sourceKey(source));
  return file && bytesOf(data, file, second);
}

/** `second` is another file for the same source. */
export async function readProfileFile(data: string, file: ProfileFile, second?: ProfileFile): Promise<Profile> {
  const { path, name, bytes } = await bytesOf(data, file, second);
  return parse(path, name, bytes);
}

async function bytesOf(data: string, file: ProfileFile, second: ProfileFile | undefined): Promise<ProfileBytes> {
  const path = join(profileFolder(data), file.name);
  if (second) throw new SourceWaits(`${path} and ${second.name} are profiles of the same source: remove one of them`);
  if (/\.txt$/i.test(path)) throw new SourceWaits(`${path} is not read as a profile: rename it to ${file.source}.yaml`);
  const bytes = await readFile(path).catch(({ code }: NodeJS.ErrnoException) => {
    throw new SourceWaits(`${path} cannot be read (${code})`);
  });
  return { name: file.name, path, bytes };
}

/** The profile that a job runs under, whatever has become of its file. */
export function profileFrom({ name, text }: StoredProfile): Promise<Profile> {
  return parse(name, name, Buffer.from(text));
}

export async function profileFiles(data: string): Promise<ProfileFile[]> {
  const names = await readdir(profileFolder(data)).catch(({ code }: NodeJS.ErrnoException) => {
    if (code === 'ENOENT') return [];
    throw new SourceWaits(`${profileFolder(data)} cannot be listed (${code})`);
  });
  return names.sort().flatMap((name) => {
    const source = PROFILE_NAME.exec(name)?.[1];
    return source === undefined ? [] : { name, source };
  });
}

// Loading the parser takes a tenth of a second, which a source with no profile can do without.
async function parse(path: string, name: string, bytes: Uint8Array): Promise<Profile> {
  const { parseProfile } = await import('./profile-file.ts');
  try {
    return parseProfile(path, name, bytes);
  } catch (error) {
    throw error instanceof UsageError ? new SourceWaits(error.message) : error;
  }
}
