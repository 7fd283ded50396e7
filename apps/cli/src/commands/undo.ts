import { UsageError } from '@accession/config';
import { whyNotUndoable } from '@accession/decisions';
import { requestUndo } from '@accession/history';
import type { Command } from '../command.ts';
import { findJob, withJobStore } from '../open-job-store.ts';
import { readPipelineSettings } from '../pipeline.ts';
import { runPipeline } from '../pipeline-run.ts';

export const undo: Command = async (call) => {
  const settings = readPipelineSettings(call.layers);
  const job = await withJobStore(call, (jobs) => findJob(jobs, call.operands[0]));
  if (settings.recordLoad && !whyNotUndoable(job)) {
    throw new UsageError('that job went to the catalogue, which is not the target while RECORD_LOAD_URL is set');
  }
  return runPipeline(call, settings, async function* ({ jobs }) {
    yield { job: await requestUndo(jobs, job), repeat: false };
  });
};
