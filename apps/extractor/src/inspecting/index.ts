export { MOST_FIELD_NAMES, type Occurrence } from './field-counts.ts';
export { inspectFiles } from './inspect.ts';
export type { Inspection, Some } from './inspection.ts';
export { proposeProfile } from './propose-profile.ts';
