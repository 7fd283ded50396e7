export { type ChangeFile, type ChangeFileOptions, withChangeFiles } from './change-files.ts';
export { type CurrentVersion, CurrentVersions } from './current-versions.ts';
export { type Difference, differenceOf, fieldsOf } from './difference.ts';
export { type Pruned, prune } from './prune.ts';
export { requestForWholeSource, requestUndo } from './request-jobs.ts';
export { type TraceStep, trace } from './trace.ts';
