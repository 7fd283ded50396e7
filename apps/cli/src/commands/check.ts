import { existsSync } from 'node:fs';
import { openCatalogue } from '@accession/catalogue';
import { counted, UsageError } from '@accession/config';
import { checkDumps } from '@accession/export-generator';
import { CATALOGUE, nameOf, shortId } from '@accession/jobs';
import { EXIT, withAdapters } from '@accession/service';
import {
  checkCatalogue,
  checkLedger,
  type Findings,
  openJobStore,
  recordsHeldTwice,
  requireJobStore,
} from '@accession/stores';
import type { Command } from '../command.ts';
import { openingFor } from '../command.ts';
import { isPublishingLeftForLater } from '../left-for-later.ts';
import { noJobsError } from '../open-job-store.ts';
import { print, printJson } from '../output/print.ts';
import { readPipelineSettings } from '../pipeline.ts';

const NOTHING: Findings = { count: 0, problems: [] };
const LEFT_FOR_LATER = 'note: the dumps and the query API were left for later; "accession run" brings them up to date';

export const check: Command = ({ flags, layers, signal }) =>
  withAdapters(async (keep) => {
    const settings = readPipelineSettings(layers);
    const opening = openingFor(settings, signal);
    if (settings.MONGO_URI === undefined && !existsSync(settings.ACCESSION_DATA))
      throw noJobsError(settings.ACCESSION_DATA);
    const jobs = await keep(openJobStore(settings, opening));
    const catalogue = settings.recordLoad ? undefined : await keep(openCatalogue(settings, opening));
    const problems: string[] = [];
    const isOwnFolder = await requireJobStore(jobs, settings.ACCESSION_DATA).catch((error) => {
      if (!(error instanceof UsageError)) throw error;
      problems.push(error.message);
    });

    const ledger = await checkLedger(jobs, signal);
    const records = catalogue ? await checkCatalogue({ jobs, catalogue }, settings, signal) : NOTHING;
    const unfinished = (await jobs.list({ target: CATALOGUE, unfinished: true })).filter(({ dryRun }) => !dryRun);
    const isLeftForLater = await isPublishingLeftForLater(jobs);
    // The dumps need not be current while a job is unfinished. They need not exist in a data folder that has never had
    // a run with this job store.
    const current = !isLeftForLater && unfinished.length === 0 && records.problems.length === 0;
    const expected = { exist: current && isOwnFolder === true && records.count > 0, current };
    const dumps = catalogue ? await checkDumps({ ...opening, jobs, catalogue }, settings, expected, signal) : NOTHING;
    problems.push(...ledger.problems, ...records.problems, ...dumps.problems);
    const pairs = catalogue ? await recordsHeldTwice(catalogue) : [];

    if (flags.json) {
      const counts = { jobs: ledger.count, records: records.count, dumps: dumps.count };
      await printJson({
        ok: problems.length === 0,
        ...counts,
        unfinished: unfinished.map(({ id }) => id),
        publishingPutOff: isLeftForLater,
        problems,
        pairs,
      });
    } else {
      const checked = `${counted(ledger.count, 'job')}, ${counted(records.count, 'record')} and ${counted(dumps.count, 'dump')}`;
      await print([
        problems.length === 0
          ? `ledger, catalogue and dumps agree: ${checked}`
          : `${counted(problems.length, 'problem')} in ${checked}:`,
        ...problems.map((problem) => `  ${problem}`),
        ...pairs.map(
          ({ source, ids }) => `note: the source "${source}" holds ${ids.join(' and ')}, which may be one record`,
        ),
        ...unfinished.map(
          (job) => `note: job ${shortId(job.id)} (${nameOf(job)}) is unfinished, so the dumps do not show it yet`,
        ),
        ...(isLeftForLater ? [LEFT_FOR_LATER] : []),
      ]);
    }
    return problems.length === 0 ? EXIT.ok : EXIT.failed;
  });
