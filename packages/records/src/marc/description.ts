import { type DataField, dataFields, type MarcRecord, subfieldValues } from './marc-record.ts';

const DOI = /^(?:doi:\s*|(?:https?:\/\/)?(?:dx\.|www\.)?doi\.org\/)?(10\.\d{4,9}(?:\.\d+)*\/\S+)$/i;
const DOI_LINK = /^https?:\/\/(?:dx\.|www\.)?doi\.org\/([^?#]+)/i;

/** Subfields as one phrase, without the punctuation that led on to the next. The full stop of an initial stays. */
export function phrase(field: DataField, codes: string, separator = ' '): string {
  const text = subfieldValues(field, codes).join(separator);
  let end = text.length;
  while (end > 0 && ' /:;,='.includes(text.charAt(end - 1))) end -= 1;
  const endsSentence = text[end - 1] === '.' && !/(^|[ .])\p{Lu}\.$|\.\.$/u.test(text.slice(Math.max(end - 3, 0), end));
  return text.slice(0, endsSentence ? end - 1 : end);
}

export function titleOf(record: MarcRecord, codes = 'abnp'): string | undefined {
  const [field] = dataFields(record, '245');
  return (field && phrase(field, codes)) || undefined;
}

/** The bare DOI of the work itself: from 024, or else from a link. */
export function doiOf(record: MarcRecord): string | undefined {
  const stated = dataFields(record, '024')
    .filter((field) => subfieldValues(field, '2')[0]?.toLowerCase() === 'doi')
    .flatMap((field) => subfieldValues(field, 'a'));
  const linked = dataFields(record, '856')
    .filter(isTheResource)
    .flatMap((field) => subfieldValues(field, 'u'))
    .filter((link) => DOI_LINK.test(link));
  for (const candidate of [...stated, ...linked]) {
    const doi = DOI.exec(unlinked(candidate))?.[1];
    if (doi) return doi;
  }
  return undefined;
}

/** Second indicator 1 is another version, 2 a related resource, and 3 and 4 are parts. */
function isTheResource({ ind2 }: DataField): boolean {
  return !'1234'.includes(ind2);
}

function unlinked(text: string): string {
  const path = DOI_LINK.exec(text)?.[1];
  try {
    return path === undefined ? text : decodeURIComponent(path);
  } catch {
    return text;
  }
}

/** An ISBN without its hyphens and without a qualifier such as "(pbk.)". */
export function bareIsbn(text: string): string | undefined {
  return /^(?:ISBN:?)?(97[89]\d{10}|\d{9}[\dX])/.exec(text.toUpperCase().replace(/[- ]/g, ''))?.[1];
}
