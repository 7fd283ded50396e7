const MOST_KEY_BYTES = 1024;
const MOST_SEGMENT_BYTES = 255;

// MinIO trims a segment before it looks for dots, and splits at a backslash too. It keeps its own data under the
// last two names. S3's listings are XML, which cannot hold control characters.
const REFUSED = /^$|^\s*\.\.?\s*$|[/\\\p{Cc}\p{Cs}\ufffe\uffff]|^xl\.meta$|__XLDIR__$/u;

/** Whether both a folder and a bucket can hold this between two slashes. */
export function isKeySegment(segment: string): boolean {
  return !REFUSED.test(segment) && Buffer.byteLength(segment) <= MOST_SEGMENT_BYTES;
}

export function isKey(key: string): boolean {
  return Buffer.byteLength(key) <= MOST_KEY_BYTES && key.split('/').every(isKeySegment);
}

/** Every adapter refuses the same keys, so what one holds can be copied to another, and nothing leaves a folder. */
export function checkedKey(key: string): string {
  if (isKey(key)) return key;
  throw new Error(`${JSON.stringify(key)} cannot be a key in a folder or a bucket`);
}
