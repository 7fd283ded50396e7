export { duplicatesAsCsv, sharedNumbers } from './duplicates.ts';
export { Search } from './search.ts';
export type { Listed } from './search-index.ts';
