import { sourceKey } from '@accession/decisions';
import { type ConfigFile, stampOf } from '@accession/disk';
import type { Profile } from './profile-file.ts';
import { profileFiles, readProfileFile, SourceWaits } from './read.ts';

export interface ProfileReading {
  /** As its file spells it. */
  readonly source: string;
  readonly profile: Profile | SourceWaits;
}

/** For services that look at all profiles again and again. It opens only the files that have changed. */
export class AllProfiles {
  readonly #data: string;
  #known = new Map<string, { readonly stamp: string; readonly reading: ProfileReading }>();

  constructor(data: string) {
    this.#data = data;
  }

  /** A right profile whose file has not changed gives the same object as before. */
  async read(): Promise<ProfileReading[]> {
    const bySource = new Map<string, [ConfigFile, ...ConfigFile[]]>();
    for (const file of await profileFiles(this.#data)) {
      const key = sourceKey(file.stem);
      if (!bySource.get(key)?.push(file)) bySource.set(key, [file]);
    }
    const readings: ProfileReading[] = [];
    for (const [key, [file, second]] of bySource) {
      const stamp = `${file.name} ${second?.name} ${stampOf(file.path)}`;
      const known = this.#known.get(key);
      // A file that was half saved, or could not be read, may be right by now with the same stamp.
      const isKnown = known?.stamp === stamp && !(known.reading.profile instanceof SourceWaits);
      const reading = isKnown ? known.reading : await readingOf(file, second);
      if (!isKnown) this.#known.set(key, { stamp, reading });
      readings.push(reading);
    }
    for (const key of this.#known.keys()) if (!bySource.has(key)) this.#known.delete(key);
    return readings;
  }
}

async function readingOf(file: ConfigFile, second: ConfigFile | undefined): Promise<ProfileReading> {
  const profile = await readProfileFile(file, second).catch((error) =>
    error instanceof SourceWaits ? error : Promise.reject(error),
  );
  return { source: file.stem, profile };
}
