import type { WorkerOptions } from 'node:worker_threads';

/**
 * For a thread that takes records off the main one. Its garbage is short-lived, and a quarter of the usual room for it
 * costs no time. Node's own arguments, such as code to run first, are for the main thread only.
 */
export const HELPER_THREAD: WorkerOptions = { execArgv: [], resourceLimits: { maxYoungGenerationSizeMb: 12 } };
