export { openFile } from './folder/open-file.ts';
export { isKey, isKeySegment } from './key.ts';
export { openStorage } from './open.ts';
export { bucketName, s3Settings } from './s3/settings.ts';
export type { Content, OpenFile, Storage, StoredFile } from './storage.ts';
