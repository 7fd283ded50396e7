export { rejectsFileOf, writeRejectsFile } from './rejects-file.ts';
