export { isKey, isKeySegment } from './key.ts';
export { openStorage } from './open.ts';
export { bucketName, s3Settings } from './s3/settings.ts';
export type { Content, Storage, StoredFile } from './storage.ts';
