export type { PublishFile } from './publish-file.ts';
export * from './read.ts';
export * from './scope.ts';
