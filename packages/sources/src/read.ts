import { join } from 'node:path';
import { UsageError } from '@accession/config';
import { sourceKey } from '@accession/decisions';
import {
  type ConfigFile,
  type ConfigFileContent,
  dataFolder,
  listConfigFiles,
  ParsedFiles,
  readConfigFile,
} from '@accession/disk';
import type { StoredProfile } from '@accession/jobs';
import type { Profile } from './profile-file.ts';

/** A source's deliveries must wait until someone has mended its profile. Other sources go on. */
export class SourceWaits extends UsageError {}

const WORDS = { one: 'a profile', two: 'are profiles of the same source' };
const parsedFiles = new ParsedFiles<Profile>();

export function profileFolder(data: string): string {
  return join(dataFolder(data).config, 'sources');
}

export function profileFiles(data: string): Promise<ConfigFile[]> {
  return listConfigFiles(profileFolder(data)).catch(makeSourceWait);
}

/** The sources that have a profile, as their files spell them. */
export async function sourcesWithProfiles(data: string): Promise<string[]> {
  return [...new Set((await profileFiles(data)).map(({ stem }) => stem))];
}

/** The source's profile as it is on disk now. Throws `SourceWaits` if it is there but wrong. */
export async function readProfile(data: string, source: string): Promise<Profile | undefined> {
  const file = await readProfileBytes(data, source);
  return file && parse(file);
}

/** The bytes of the source's profile, right or wrong. */
export async function readProfileBytes(data: string, source: string): Promise<ConfigFileContent | undefined> {
  const [file, second] = (await profileFiles(data)).filter(({ stem }) => sourceKey(stem) === sourceKey(source));
  return file && readConfigFile(file, second, WORDS).catch(makeSourceWait);
}

/** `second` is another file for the same source. */
export function readProfileFile(file: ConfigFile, second: ConfigFile | undefined): Promise<Profile> {
  return readConfigFile(file, second, WORDS).then(parse, makeSourceWait);
}

/** The profile that a job runs under, whatever has become of its file. */
export function profileFrom({ name, text }: StoredProfile): Promise<Profile> {
  return parse({ path: name, name, bytes: Buffer.from(text) });
}

function parse(file: Omit<ConfigFileContent, 'stem'>): Promise<Profile> {
  return parsedFiles.get(file, () =>
    // Loading the parser takes a tenth of a second, which a source with no profile can do without.
    import('./profile-file.ts')
      .then(({ parseProfile }) => parseProfile(file.path, file.name, file.bytes))
      .catch(makeSourceWait),
  );
}

function makeSourceWait(error: unknown): never {
  throw error instanceof UsageError ? new SourceWaits(error.message) : error;
}
