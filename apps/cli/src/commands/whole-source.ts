import { UsageError } from '@accession/config';
import { sourceMeant } from '@accession/decisions';
import { type GuardFlags, guardOptionsOf } from '@accession/extractor';
import { requestForWholeSource } from '@accession/history';
import type { ExitStatus } from '@accession/service';
import { readProfile } from '@accession/sources';
import type { Call, Command } from '../command.ts';
import { withJobStore } from '../open-job-store.ts';
import { readPipelineSettings } from '../pipeline.ts';
import { runPipeline } from '../pipeline-run.ts';

interface Flags extends GuardFlags {
  readonly dryRun?: true;
}

export const reapply: Command<Flags> = async (call) => {
  const { allow } = guardOptionsOf(call.flags);
  const profile = await readProfile(readPipelineSettings(call.layers).ACCESSION_DATA, call.operands[0] ?? '');
  return runOnSource(call, { kind: 'reapply', allow, profile: profile?.stored });
};

export const remove: Command<Flags> = (call) => runOnSource(call, { kind: 'removal' });

async function runOnSource(
  call: Call<Flags>,
  origin: Parameters<typeof requestForWholeSource>[2],
): Promise<ExitStatus> {
  const settings = readPipelineSettings(call.layers);
  if (settings.recordLoad)
    throw new UsageError('this works on the catalogue, which is not the target while RECORD_LOAD_URL is set');
  const known = await withJobStore(call, (jobs) => jobs.sources());
  const source = sourceMeant(call.operands[0] ?? '', known);
  if (!known.includes(source)) throw new UsageError(`there is no source "${source}"; "accession sources" lists them`);
  return runPipeline(call, settings, async function* ({ jobs }) {
    yield {
      job: await requestForWholeSource(jobs, { source, dryRun: call.flags.dryRun ?? false }, origin),
      repeat: false,
    };
  });
}
