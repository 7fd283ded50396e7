import { sourceKey } from '@accession/decisions';
import { type PublishingSettings, readPublishing } from './read.ts';

/** A sentence for each name that matches no source. It may be one that is yet to come, or a typing error. */
export async function unknownSources(settings: PublishingSettings, sources: readonly string[]): Promise<string[]> {
  const listed = (await readPublishing(settings)).file?.sources ?? 'all';
  const known = new Set(sources.map(sourceKey));
  const among = (place: string, names: readonly string[] = []): string[] =>
    names.filter((name) => !known.has(sourceKey(name))).map((name) => `${place} names "${name}", which is no source`);
  return [
    ...among('publish.yaml', listed === 'all' ? [] : listed),
    ...among('EXCLUDE_SOURCES', settings.EXCLUDE_SOURCES),
  ];
}
