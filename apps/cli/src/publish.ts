import { counted } from '@accession/config';
import { type ExportResult, exportIfChanged } from '@accession/export-generator';
import { unknownSources } from '@accession/publishing';
import { type Stashed, stashLedger } from '@accession/stasher';
import { clearLeftForLater, markLeftForLater } from './left-for-later.ts';
import { shortPath } from './output/print.ts';
import type { PipelineSettings, Stores } from './pipeline.ts';

export interface Published {
  exported?: ExportResult;
  stashed?: Stashed;
  isLeftForLater?: true;
}

export interface PublishFlag {
  /** `false` is `--no-publish`. */
  readonly publish?: boolean;
}

export async function leaveForLater({ jobs }: Stores, published: Published): Promise<void> {
  await markLeftForLater(jobs);
  published.isLeftForLater = true;
}

/** Writes the dumps and the query API. What is done goes into `published`, also if the other fails. */
export async function publish(
  pipeline: Stores,
  settings: PipelineSettings,
  published: Published,
  signal: AbortSignal,
): Promise<void> {
  const { catalogue, jobs, log } = pipeline;
  await clearLeftForLater(jobs);
  for (const sentence of await unknownSources(settings, await jobs.sources())) log.warn(sentence);
  const exporting = async (): Promise<void> => {
    if (catalogue) published.exported = await exportIfChanged({ ...pipeline, catalogue }, settings, { signal });
  };
  const stashing = async (): Promise<void> => {
    published.stashed = await stashLedger(pipeline, settings, { signal });
  };
  // Neither needs the other, and a failure of one must not cut the other short.
  for (const step of await Promise.allSettled([exporting(), stashing()])) {
    if (step.status === 'rejected') throw step.reason;
  }
}

export function publishedLines({ exported, stashed, isLeftForLater }: Published): string[] {
  if (isLeftForLater) return ['The dumps and the query API are left for later: "accession run" writes them.'];
  const lines: string[] = [];
  if (exported && exported.files.length > 0) {
    lines.push(
      exported.written ? 'Dumps:' : 'Dumps, unchanged:',
      ...exported.files.map((file) => `  ${shortPath(file)}`),
    );
  }
  if (stashed) {
    const latest = stashed.days.at(-1);
    const news = latest ? `${counted(latest.events, 'event')} on ${latest.day}` : 'no new events';
    lines.push(`Query API, with ${news}:`, `  ${shortPath(stashed.query)}`);
  }
  return lines;
}
