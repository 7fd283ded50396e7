import { openCatalogue } from '@accession/catalogue';
import { UsageError } from '@accession/config';
import {
  countUnsent,
  type Destination,
  destinationFolder,
  emptyResult,
  isFollowing,
  noticesOfSends,
  readDestination,
  readDestinations,
  sendTo,
} from '@accession/forwarder';
import { openNotices } from '@accession/notices';
import type { SendResult } from '@accession/outgoing';
import { EXIT, messageOf, withAdapters } from '@accession/service';
import { claimDataFolder, openJobStore, requireCatalogue } from '@accession/stores';
import type { Command } from '../command.ts';
import { openingFor } from '../command.ts';
import { print, printJson } from '../output/print.ts';
import { ProgressBar } from '../output/progress-bar.ts';
import { sendLines } from '../output/send-report.ts';
import { readPipelineSettings } from '../pipeline.ts';

interface SendFlags {
  readonly dryRun?: true;
  readonly limit?: string;
  readonly retry?: true;
  readonly allow?: readonly string[];
}

export const send: Command<SendFlags> = async ({ operands, flags, layers, signal }) => {
  const settings = readPipelineSettings(layers);
  if (settings.recordLoad) {
    throw new UsageError('destinations follow the catalogue, which is not the target while RECORD_LOAD_URL is set');
  }
  const { dryRun, retry } = flags;
  const options = { signal, dryRun, retry, limit: limitIn(flags), allowDeletions: allowsDeletions(flags) };
  const destinations = await destinationsNamed(operands, settings.ACCESSION_DATA);
  const progress = new ProgressBar();
  const opening = openingFor(settings, signal, progress);

  const results = await withAdapters(async (keep) => {
    const jobs = await keep(openJobStore(settings, opening));
    const adapters = { jobs, catalogue: await keep(openCatalogue(settings, opening)), log: opening.log };
    await claimDataFolder(jobs, settings.ACCESSION_DATA);
    await requireCatalogue(adapters, settings, signal);
    const onSent = dryRun ? undefined : noticesOfSends(await keep(openNotices(adapters, settings)));
    const sources = await jobs.sources();

    const sends = destinations.map(async (destination): Promise<SendResult & { passedOver?: string }> => {
      const { name, isPaused } = destination;
      for (const source of sources.length > 0 ? destination.sourcesNotAmong(sources) : []) {
        opening.log.warn(`${name} lists the source "${source}", which has delivered nothing`);
      }
      if (operands.length === 0 && !dryRun && !(await isFollowing(adapters, destination))) {
        const passedOver = `${isPaused ? 'paused' : 'not started'}; "accession send ${name}" sends to it`;
        return {
          ...emptyResult(destination),
          behind: await countUnsent(adapters, settings, destination, signal),
          passedOver,
        };
      }
      const onProgress = (sent: number): void => progress.show(`sending to ${name}: ${sent}`);
      return sendTo({ ...adapters, onSent }, settings, destination, { ...options, onProgress });
    });
    // The stores stay open until every send has ended.
    await Promise.allSettled(sends);
    progress.clear();
    if (signal.aborted) throw new Error(`${messageOf(signal.reason)}; the same command goes on from here`);
    return Promise.all(sends);
  });

  if (flags.json) await printJson({ destinations: results, ...(dryRun && { dryRun }) });
  else {
    const lines = results.flatMap((one) => (one.passedOver ? `${one.name}: ${one.passedOver}` : sendLines(one)));
    await print([...(dryRun ? ['A dry run: this is what sending would do, and nothing was changed.'] : []), ...lines]);
  }
  if (results.some(({ error }) => error !== null)) return EXIT.failed;
  return results.some(({ rejected, unknown }) => rejected + unknown > 0) ? EXIT.someRejected : EXIT.ok;
};

async function destinationsNamed(names: readonly string[], data: string): Promise<Destination[]> {
  if (names.length > 0) return Promise.all([...new Set(names)].map((name) => readDestination(data, name)));
  const all = await readDestinations(data);
  if (all.length > 0) return all;
  throw new UsageError(`there is no destination: expected files like NAME.yaml in ${destinationFolder(data)}`);
}

function limitIn({ limit }: SendFlags): number | undefined {
  if (limit === undefined) return undefined;
  if (/^[1-9]\d*$/.test(limit)) return Number(limit);
  throw new UsageError(`--limit is "${limit}": expected a whole number from 1, like 10`);
}

function allowsDeletions({ allow = [] }: SendFlags): boolean {
  const other = allow.flatMap((list) => list.split(',')).find((word) => word.trim().toLowerCase() !== 'deletions');
  if (other !== undefined) throw new UsageError(`--allow has "${other}": expected deletions`);
  return allow.length > 0;
}
