import { openEmbeddedIfThere } from '@accession/catalogue';
import { counted } from '@accession/config';
import { describeCounts, shortId } from '@accession/jobs';
import { readPublishing } from '@accession/publishing';
import { EXIT, withAdapters } from '@accession/service';
import { adoptCatalogue, bindDataFolder, rebuild as fill, forgetBuckets, requireJobStore } from '@accession/stores';
import type { Command } from '../command.ts';
import { openingFor } from '../command.ts';
import { remakeIndex } from '../indexing.ts';
import { print, printJson } from '../output/print.ts';
import { openStores, readPipelineSettings } from '../pipeline.ts';
import { leaveForLater, type Published, type PublishFlag, publish, publishedLines } from '../publish.ts';

export const rebuild: Command<PublishFlag & { readonly keepCatalogue?: true }> = ({ flags, layers, signal }) =>
  withAdapters(async (keep) => {
    const settings = readPipelineSettings(layers);
    await readPublishing(settings);
    const pipeline = await openStores(settings, openingFor(settings, signal), keep);
    const { jobs, catalogue } = pipeline;
    const lines: string[] = [];
    let changed = 0;

    if (flags.keepCatalogue) {
      for (const job of catalogue ? await adoptCatalogue({ jobs, catalogue }, settings, signal) : []) {
        lines.push(`job ${shortId(job.id)} enters the source ${job.source} in the ledger: ${describeCounts(job)}`);
        changed += job.counts.read;
      }
      await bindDataFolder(jobs, settings.ACCESSION_DATA);
    } else {
      await requireJobStore(jobs, settings.ACCESSION_DATA);
      const embedded = catalogue?.isEmbedded === false ? await keep(openEmbeddedIfThere(settings)) : undefined;
      if (catalogue) changed = await fill({ jobs, catalogue }, settings, { embedded, signal });
      if (catalogue) lines.push(`${counted(changed, 'record')} written or removed`);
    }
    const records = (await catalogue?.count()) ?? 0;
    if (catalogue)
      lines.push(`the catalogue ${catalogue.location} holds ${counted(records, 'record')}, as the ledger says`);
    for (const bucket of await forgetBuckets(jobs, settings)) {
      pipeline.log.warn(`changes no longer go to the bucket "${bucket}", but to the data folder`);
    }

    const published: Published = {};
    if (flags.publish === false) await leaveForLater(pipeline, published);
    else await publish(pipeline, settings, published, signal);
    await remakeIndex(pipeline, settings, signal);
    if (flags.json) await printJson({ records, changed, exports: published.exported?.files ?? [] });
    else await print([...lines, '', ...publishedLines(published)]);
    return EXIT.ok;
  });
