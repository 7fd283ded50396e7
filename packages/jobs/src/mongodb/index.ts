export type { Connection } from './connection.ts';
export type { ChunkResults, JobDocuments, ReportedChunk } from './job-documents.ts';
export { openMongoJobStore } from './mongo-job-store.ts';
