export { type RejectsFile, rejectsFileOf, writeRejectsFile } from './rejects-file.ts';
