import type { WorkerOptions } from 'node:worker_threads';

/**
 * For a thread that handles one batch of records after another. It keeps few objects for long, so a small young generation
 * saves memory and costs no time. Node's own arguments, such as code to run first, are for the main thread only.
 */
export const BATCH_THREAD: WorkerOptions = { execArgv: [], resourceLimits: { maxYoungGenerationSizeMb: 12 } };
