export { type EntriesOptions, entriesOf } from './entries.ts';
export { BadDelivery, type Entry } from './entry.ts';
export { type ArchiveSettings, archiveSettings } from './limits.ts';
export { zipped } from './zipped.ts';
