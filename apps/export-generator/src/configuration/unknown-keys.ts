import { resembles } from '@accession/config';

/** The keys that keep resources out of a dump, each with a word that gives it away. */
const RESTRICTING = { additionalFilter: 'filter', requiredProperties: 'requir', hasDateFilter: 'datefilter' };
const REMARK = /comment|note|descr/i;

/**
 * A warning for each key of the object that is not known. It throws for one that seems to stand in place of a restriction,
 * since the dump would then hold what that was meant to keep back.
 */
export function unknownKeyWarnings(object: object, known: readonly string[], place: string): string[] {
  const keys = Object.keys(object);
  const given = keys.filter((key) => known.includes(key));
  return keys
    .filter((key) => !known.includes(key))
    .map((key) => {
      const meant = restrictionLike(key);
      if (meant === undefined || given.includes(meant)) return `${place}: the key ${JSON.stringify(key)} is ignored`;
      throw new Error(
        `${place}: ${JSON.stringify(key)} would be ignored, and the dump could hold too much: ` +
          `write "${meant}" in an entry of "types", or take the key out`,
      );
    });
}

function restrictionLike(key: string): string | undefined {
  if (REMARK.test(key)) return undefined;
  const plain = key.toLowerCase().replace(/[^a-z]/g, '');
  const all = Object.entries(RESTRICTING);
  const misspelt = all.find(([name]) => resembles(plain, name.toLowerCase()));
  return (misspelt ?? all.findLast(([, word]) => plain.includes(word)))?.[0];
}
