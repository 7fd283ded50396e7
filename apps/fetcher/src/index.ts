export { chooseSources } from './choose.ts';
export { type FetcherAdapters, type FetchResult, fetchSource } from './fetch-source.ts';
export { fetchOnSchedule } from './schedule.ts';
export { type FetchSettings, fetcherSettings, fetchSettings } from './settings.ts';
