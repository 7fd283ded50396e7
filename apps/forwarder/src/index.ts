export { SendsAfterJobs } from './after-jobs.ts';
export type { Destination } from './destination-file.ts';
export { destinationFolder, readDestination, readDestinations } from './destinations.ts';
export { measureDestinations } from './metrics.ts';
export { noticesOfSends } from './notices-of-sends.ts';
export { describeResult, emptyResult } from './result.ts';
export { countUnsent, isFollowing, sendTo } from './send.ts';
export { forward } from './service.ts';
export { forwarderSettings, sendSettings } from './settings.ts';
