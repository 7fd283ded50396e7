import { type DataField, dataFields, type MarcRecord, subfieldValues } from './marc-record.ts';
import { isUnimarc, isUnimarcAuthority } from './unimarc.ts';

const DOI = /^(?:doi:\s*|(?:https?:\/\/)?(?:dx\.|www\.)?doi\.org\/)?(10\.\d{4,9}(?:\.\d+)*\/\S+)$/i;
/** It may stand behind a library's proxy, as in `…/login?url=https://doi.org/…`. */
const DOI_LINK = /(?:^|[=/?])https?:\/\/(?:dx\.|www\.)?doi\.org\/([^?#]+)/i;
/** The marks around words that do not count in sorting: two pairs of control characters, `<<Der>>` and `¬Der¬`. */
const NON_SORT = /[\x88\x89\x98\x9c]|<<(?! )([^<>]{1,40})>>|¬(\p{L}[\p{L}'’]{0,10} ?)¬/gu;
/** UNIMARC leaves punctuation to the display. For each subfield of 200: its code in 245, and what goes before it. */
const TITLE_PARTS: Readonly<Record<string, readonly [string, string]>> = {
  a: ['a', ' ; '],
  e: ['b', ' : '],
  h: ['n', '. '],
  i: ['p', '. '],
};

/** Subfields as one phrase, without the punctuation that led on to the next. The full stop of an initial stays. */
export function phrase(field: DataField, codes: string, separator = ' '): string {
  const text = subfieldValues(field, codes).join(separator).replace(NON_SORT, '$1$2').trimStart();
  let end = text.length;
  while (end > 0 && ' /:;,='.includes(text.charAt(end - 1))) end -= 1;
  const endsSentence = text[end - 1] === '.' && !/(^|[ .])\p{Lu}\.$|\.\.$/u.test(text.slice(Math.max(end - 3, 0), end));
  return text.slice(0, endsSentence ? end - 1 : end);
}

/** The title as it is shown. `codes` are those of 245, and stand for their counterparts in UNIMARC. */
export function titleOf(record: MarcRecord, codes = 'abnp'): string | undefined {
  if (isUnimarc(record)) {
    const [field] = isUnimarcAuthority(record) ? [] : dataFields(record, '200');
    return field && unimarcTitleIn(field, codes);
  }
  const [field] = dataFields(record, '245');
  return field && titleIn(field, codes);
}

export function titleIn(field: DataField, codes = 'abnp'): string | undefined {
  // Archival material may have no title of its own, but a form and dates.
  return phrase(field, subfieldValues(field, 'a').length > 0 ? codes : `${codes}fgks`) || undefined;
}

export function unimarcTitleIn(field: DataField, codes = 'abnp'): string | undefined {
  let [title, previous] = ['', ''];
  for (const subfield of field.subfields) {
    // What follows a parallel title, or a work by another author, belongs to that.
    if ('cd'.includes(subfield.code) && title !== '') break;
    const [code, mark] = subfield.code.length === 1 ? (TITLE_PARTS[subfield.code] ?? []) : [];
    const part = code && codes.includes(code) ? phrase({ ...field, subfields: [subfield] }, subfield.code) : '';
    if (part === '') continue;
    title += title === '' ? part : `${previous === 'h' && subfield.code === 'i' ? ', ' : mark}${part}`;
    previous = subfield.code;
  }
  return title || undefined;
}

/** The bare DOI of the work itself: from 024, which is 017 in UNIMARC, or else from a link. */
export function doiOf(record: MarcRecord): string | undefined {
  const tag = isUnimarc(record) ? '017' : '024';
  let linked: string | undefined;
  for (const field of record.fields) {
    if ((field.tag !== tag && field.tag !== '856') || !('subfields' in field)) continue;
    if (field.tag === '856') {
      if (isTheResource(field)) linked ??= firstDoi(subfieldValues(field, 'u').filter((link) => DOI_LINK.test(link)));
    } else if (subfieldValues(field, '2')[0]?.toLowerCase() === 'doi') {
      const stated = firstDoi(subfieldValues(field, 'a'));
      if (stated) return stated;
    }
  }
  return linked;
}

function firstDoi(texts: readonly string[]): string | undefined {
  return texts.map(bareDoi).find((doi) => doi !== undefined);
}

export function bareDoi(text: string): string | undefined {
  return DOI.exec(unlinked(text))?.[1];
}

/** Second indicators 1 to 4 stand for another version, a related resource or a part. */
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
