import type { Parsed } from './parsed.ts';
import type { Head } from './reader.ts';

/** A file with such a name was meant to hold records, so it is rejected if it holds anything else. */
export const NAME_OF_RECORDS =
  /\.(?:mrc|marc\w*|mrk8?|iso|2709|uni|dat|(?:aleph)?seq|ttl|trig|n[tq]|rdf|(?:nd)?jsonl?|xml|[ct]sv|zip|tar|t?gz|bz2|xz|zst|7z)$/i;

/** These hold no records under any name. */
const NEVER_RECORDS = [
  /^\0\x05\x16\x07/, // the attributes that macOS keeps beside a file
  /^\s*(?:<[?!][^>]*>\s*)*<(?:[\w.-]+:)?(?:schema|stylesheet|transform|grammar|svg)[\s>]/,
  /^\s*\{\s*"\$schema"\s*:\s*"https?:\/\/json-schema\.org/,
];

const OTHER_CONTENTS = [
  /^(?:%PDF-|%!PS|\{\\rtf|\0\0\0\x01Bud1)/,
  /^(?:\ufffdPNG|\ufffd{3,4}.{0,3}(?:JFIF|Exif)|GIF8[79]a|II\*\0|MM\0\*|RIFF.{0,4}WEBP)/s,
  /^\s*(?:<[?!][^>]*>\s*)*<(?:!DOCTYPE html|html[\s>])/i,
  /^-----BEGIN PGP (?:SIGNATURE|PUBLIC KEY)/,
  /^(?:[\da-f]{32,128} [ *].+\.\w+\r?(?:\n|$)|(?:MD5|SHA\d+) ?\(.+\) ?= [\da-f]{32})/i,
  /^\s*(?:(?:#|PREFIX |BASE ).*\n\s*)*(?:(?:SELECT|CONSTRUCT|ASK)\b[^{]*\{|(?:INSERT|DELETE)\s*(?:DATA|WHERE)?\s*\{)/i,
];

const OTHER_NAMES = [
  /^(?:\.|~\$)|^(?:Thumbs\.db|desktop\.ini|_SUCCESS|bagit\.txt|bag-info\.txt)$|\.(?:done|ok|ready|lock)$/i,
  /(?:^|[ _.-])read[ _-]?me(?:[ _.-][^.]*\.txt|[ _-][^.]*|\.(?:txt|1st))?$/i,
  /^(?:licen[cs]e|copying|copyright|notice|changelog|release[ _-]?notes)(?:[.-](?:mit|apache|lesser|cc[\w-]*))?(?:\.txt)?$/i,
  /(?:^|[ _.-])(?:md5|sha\d+|checksum)(?:sums?|s)?(?:\.txt)?$|\.(?:sfv|sig|p7s|minisig)$/i,
  /\.(?:pdf|docx?|odt|rtf|pptx?|odp|epub|x?html?|md|markdown|rst|jpe?g|png|gif|tiff?|bmp|webp|jp2|svg|ico)$/i,
  /\.(?:xsd|dtd|rn[gc]|xslt?|css|rq|ru|sparql)$/i,
];

const CONVERT = 'deliver the records as MARC or RDF';
const DELETE = 'to delete the records that it lists, name it under "files:" in the profile of its source';
const COPY = 'it may not have been copied whole';

/** The first pattern that fits the text gives the reason for the rejection. */
const APPEARANCES: readonly (readonly [RegExp, string])[] = [
  [/^[\s\0]*$/, `it is empty: ${COPY}`],
  [/^\s*(?:<[?!][^>]*>\s*)*<(?:!DOCTYPE html|html[\s>])/i, 'it is a web page: the download may have failed'],
  [/^%PDF-/, `it is a PDF: ${CONVERT}`],
  [/^-----BEGIN PGP MESSAGE/, 'it is encrypted: decrypt it first'],
  [
    /^PK\x03\x04|^\ufffd+\x11.{1,3}\x1a|urn:schemas-microsoft-com:office:spreadsheet/s,
    `it seems to be a spreadsheet or another office file: ${CONVERT}`,
  ],
  [/[<:]oai_marc[\s>]/, 'it is oai_marc, which is not read: harvest it as MARCXML, often with the prefix "marc21"'],
  [/[<:]ListIdentifiers[\s>]/, 'it is a list of OAI-PMH identifiers: harvest with ListRecords'],
  [/[<:]diagnostic[\s>]/, 'it is an error message of an SRU server: search again'],
  [
    /^\s*\[\s*\]\s*$|<((?:\w+:)?(?:collection|records|ListRecords))(?:\s[^<>]*)?(?:\/>|>\s*<\/\1>)/,
    'it is a collection with no records in it',
  ],
  [
    /^(?:0\d{1,4}|\d{5}[a-z].{0,18}|=L?D?R? ?|\d{9} (?:FMT?|LDR?|[FL])? *L?|\s*@\w*(?: \w*)?)$|^\s*<(?!.*(?:<\/[^<>]+|\/)>\s*$)(?:.{0,400}$)|^\s*[[{][^\]}]*$/s,
    `it ends before its first record: ${COPY}`,
  ],
  [/^\s*</, `it is XML, but neither MARCXML nor RDF/XML: ${CONVERT}`],
  [/^\s*(?:\{\s*"|\[\s*[[{"\d])/, `it is JSON, but neither MARC-in-JSON nor JSON-LD: ${CONVERT}`],
  [/[\0-\x08\x0e-\x19]/, 'it is damaged, or in a binary format that is not read'],
  [
    /^(?:[^\n]*\n)?(?=\S*\d)[^\s,;]+[ \r]*(?:\n(?=\S*\d)[^\s,;]+[ \r]*(?:\n|$)|\s*$)/,
    `it seems to be a list of ids: ${DELETE}`,
  ],
  [/^[^\n]*?([,;\t|])[^\n]*\n[^\n]*\1/, `it seems to be a table, such as CSV: ${CONVERT}; ${DELETE}`],
];

/** Whether it is plain text that may hold data, as a list does. */
export function seemsToBeTable(head: Head, path: string): boolean {
  const isOther = /^\s*(?:[<{]|\[\s*[[{"\]]|%PDF-|-----BEGIN)|[\0-\x08\x0e-\x19\x1b-\x1f]/.test(head.text);
  return head.bytes.length > 0 && !isOther && unreadEntry(head, path) !== undefined;
}

/**
 * What becomes of an entry that no reader takes. Passing over records would hide a loss, so it is `unread` unless it
 * clearly holds none.
 */
export function unreadEntry({ text }: Head, path = ''): Parsed | undefined {
  const name = path.replace(/^.*[/\\]/s, '');
  // A licence in a comment can hide the root. A short text bounds the time of every pattern.
  const start = text.replace(/<!--(?:(?!<!--).)*?-->/gs, '').slice(0, 2000);
  const fits = (patterns: RegExp[], what: string): boolean => patterns.some((pattern) => pattern.test(what));
  if (fits(NEVER_RECORDS, start) || name.startsWith('._') || (name === '' && text === '')) return undefined;
  if (!NAME_OF_RECORDS.test(name) && (fits(OTHER_NAMES, name) || fits(OTHER_CONTENTS, start))) return undefined;
  const reason = APPEARANCES.find(([pattern]) => pattern.test(start))?.[1];
  return { kind: 'unread', reason: reason ?? `it is text in no format that is read: ${CONVERT}` };
}
