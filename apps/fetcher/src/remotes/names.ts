import { pathOf } from '@accession/sftp/keys';
import { matcherOf } from '@accession/sources/files';

const UPLOAD_ENDING = /\.(part|filepart|partial|tmp)$/i;
const MOST_BYTES = 200;

/** The folder and the last part of an SFTP or FTP URL. One that ends with a slash means all files. */
export function placeOf(url: string): { folder: string; pattern: string } {
  const path = pathOf(url);
  const cut = path.lastIndexOf('/') + 1;
  return { folder: path.slice(0, cut), pattern: path.slice(cut) || '*' };
}

/** Whether a name fits, or will once its upload has ended. Hidden files never do. */
export function filterFor(
  patterns: readonly string[],
  isIgnored: (name: string) => boolean,
): (path: string) => boolean {
  const matchers = patterns.map(matcherOf);
  return (path) => {
    const [name, final] = [lastPart(path), path.replace(UPLOAD_ENDING, '')];
    return /^[^.]/.test(name) && matchers.some((fits) => fits(path) || fits(final)) && !isIgnored(lastPart(final));
  };
}

export function lastPart(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** Clients upload under such names, and rename the file at the end. */
export function isUpload(name: string): boolean {
  return UPLOAD_ENDING.test(name);
}

/** A name that any system takes for a plain file in the folder at hand. A long one loses its middle. */
export function localName(name: string): string {
  const plain = name
    .toWellFormed()
    .replace(/[/\\:*?"<>|\p{Cc}\p{Bidi_Control}]|^[. ]|[. ]$/gu, '_')
    .replace(/^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))/i, '_');
  if (Buffer.byteLength(plain) <= MOST_BYTES) return plain || '_';
  const characters = [...plain];
  return `${characters.slice(0, 24).join('')}…${characters.slice(-24).join('')}`;
}
