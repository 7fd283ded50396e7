export { JobCollections } from './job-collections.ts';
