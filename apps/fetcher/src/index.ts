export { chooseSources } from './choose.ts';
export { type FetchResult, fetchSource } from './fetch-source.ts';
export { fetchOnSchedule } from './schedule.ts';
export { fetcherSettings, fetchSettings } from './settings.ts';
