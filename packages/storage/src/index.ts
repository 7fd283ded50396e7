export { isKeySegment } from './key.ts';
export { openStorage } from './open.ts';
export type { Content, Storage, StoredFile } from './storage.ts';
