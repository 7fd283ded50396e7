/**
 * Whether this broker keeps a text body as it came, and hands it to Java clients as Java's own form of UTF-8
 * (AMQ-8398). They then cannot read a message that holds a character beyond U+FFFF.
 */
export function wantsJavaText(server: string): boolean {
  const version = /^ActiveMQ\/(\d+\.\d+\.\d+)/.exec(server)?.[1];
  if (version === undefined) return false;
  const before = (other: string): boolean => version.localeCompare(other, 'en', { numeric: true }) < 0;
  return before('5.18.6') || (!before('6.0.0') && before('6.1.4'));
}

const FOUR_BYTE_STARTS = [0xf0, 0xf1, 0xf2, 0xf3, 0xf4];

/** Writes each four-byte character of UTF-8 as its two surrogates, in three bytes each. */
export function toJavaText(utf8: Uint8Array): Uint8Array {
  const bytes = Buffer.from(utf8.buffer, utf8.byteOffset, utf8.length);
  if (!FOUR_BYTE_STARTS.some((start) => bytes.includes(start))) return utf8;
  const threeBytes = (unit: number): string =>
    String.fromCharCode(0xe0 | (unit >> 12), 0x80 | ((unit >> 6) & 0x3f), 0x80 | (unit & 0x3f));
  const rewritten = bytes.toString('latin1').replace(/[\xf0-\xf4][\x80-\xbf]{3}/g, (sequence) => {
    const pair = Buffer.from(sequence, 'latin1').toString();
    return threeBytes(pair.charCodeAt(0)) + threeBytes(pair.charCodeAt(1));
  });
  return Buffer.from(rewritten, 'latin1');
}
