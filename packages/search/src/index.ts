export { duplicatesAsRows } from './duplicates.ts';
export { Search, type SearchSettings } from './search.ts';
export type { Listed } from './search-index.ts';
