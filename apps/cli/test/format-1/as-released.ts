// Of the kept records, today's mapping differs from the released one only in their languages. These functions put
// MARC's codes back, so that all else can be compared with what the released program wrote.
import * as today from './printed.ts';

const CODES = { en: 'eng', fi: 'fin', fr: 'fre', ja: 'jpn', ru: 'rus' };
const TAG = `(${Object.keys(CODES).join('|')})`;

const AS_RELEASED = {
  ttl: (text) =>
    text.replace(
      new RegExp(`inLanguage> "${TAG}" ;\\n  <http://purl.org/dc/terms/language> <\\S+>`, 'g'),
      (_, tag) => `inLanguage> "${CODES[tag]}"`,
    ),
  csv: (text) => text.replace(new RegExp(`(?<=,\\d{4},)${TAG}(?=,)`, 'g'), (tag) => CODES[tag]),
};

export const dumpChecksumsOf = (accession) => today.dumpChecksumsOf(accession, AS_RELEASED);

export async function triplesOf(accession) {
  return (await today.triplesOf(accession))
    .filter((triple) => !triple.includes('"http://purl.org/dc/terms/language","http://id.loc.gov/'))
    .map((triple) => triple.replace(new RegExp(`(?<=/inLanguage",")${TAG}(?=")`), (tag) => CODES[tag]))
    .sort();
}
