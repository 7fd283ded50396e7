import { sep } from 'node:path';
import { sourceKey } from '@accession/decisions';
import { stampOf } from '@accession/disk';
import type { Profile } from './profile-file.ts';
import { type ProfileFile, profileFiles, profileFolder, readProfileFile, SourceWaits } from './read.ts';

export interface ProfileReading {
  /** As its file spells it. */
  readonly source: string;
  readonly profile: Profile | SourceWaits;
}

/** For those who look at all profiles again and again. It reads only the files that have changed. */
export class AllProfiles {
  readonly #data: string;
  #known = new Map<string, { readonly stamp: string; readonly reading: ProfileReading }>();

  constructor(data: string) {
    this.#data = data;
  }

  /** A right profile whose file has not changed gives the same object as before. */
  async read(): Promise<ProfileReading[]> {
    const bySource = new Map<string, [ProfileFile, ...ProfileFile[]]>();
    for (const file of await profileFiles(this.#data)) {
      const key = sourceKey(file.source);
      if (!bySource.get(key)?.push(file)) bySource.set(key, [file]);
    }
    const folder = profileFolder(this.#data) + sep;
    const readings: ProfileReading[] = [];
    for (const [key, [file, second]] of bySource) {
      const stamp = `${file.name} ${second?.name} ${stampOf(folder + file.name)}`;
      const known = this.#known.get(key);
      // A file that was half saved, or could not be read, may be right by now with the same stamp.
      const isKnown = known?.stamp === stamp && !(known.reading.profile instanceof SourceWaits);
      const reading = isKnown ? known.reading : await this.#readFile(file, second);
      if (!isKnown) this.#known.set(key, { stamp, reading });
      readings.push(reading);
    }
    for (const key of this.#known.keys()) if (!bySource.has(key)) this.#known.delete(key);
    return readings;
  }

  async #readFile(file: ProfileFile, second: ProfileFile | undefined): Promise<ProfileReading> {
    const profile = await readProfileFile(this.#data, file, second).catch((error) =>
      error instanceof SourceWaits ? error : Promise.reject(error),
    );
    return { source: file.source, profile };
  }
}
