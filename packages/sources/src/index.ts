export { AllProfiles, type ProfileReading } from './all-profiles.ts';
export { deliveryProblemsOf } from './delivery-problems.ts';
export type { FetchKeys } from './fetch.ts';
export {
  type FetchStatus,
  nextFetch,
  readAllFetchStatuses,
  readFetchStatus,
  writeFetchStatus,
} from './fetch-status.ts';
export { type FileMeaning, type FileRule, meaningOf } from './lists/file-meaning.ts';
export { readDeletions } from './lists/id-list.ts';
export { type MonthTotal, totalsAsCsv, totalsByMonth } from './months.ts';
export {
  namesOfSources,
  overviewOfSource,
  overviewOfSources,
  problemsOfSource,
  profileUnlessWrong,
  type SourceOverview,
  type SourceProblem,
} from './overview.ts';
export type { Profile } from './profile-file.ts';
export { profileFolder, profileFrom, readProfile, SourceWaits, sourcesWithProfiles } from './read.ts';
export { requireUnchangedId, whySourceWaits } from './waiting.ts';
