/** A year and a month, and perhaps a day and a time: 202603, 2026-03-01, 20260301T0500. */
const DATE = /(?<!\d)(?:19|20)\d\d([-_.]?)(?:0[1-9]|1[0-2])(?:\1[0-3]\d(?:[-_T]?\d{4}(?:\d\d)?)?)?(?!\d)/;

interface Dated {
  readonly name: string;
  readonly date: string;
  /** The name without its date. */
  readonly title: string;
  /** The same without any number, which all parts of an edition share. */
  readonly series: string;
}

/**
 * The names that belong to an older edition of a complete delivery: `all-202601.mrc` beside `all-202602.mrc`. A third part
 * of January goes with January's other parts, also where February has only two.
 */
export function olderEditions(names: readonly string[]): Set<string> {
  const dated = names.flatMap((name) => datedOf(name) ?? []);
  const newest = new Map<string, string>();
  for (const { title, date } of dated) if (date > (newest.get(title) ?? '')) newest.set(title, date);
  const editionOf = ({ series, date }: Dated): string => `${date.slice(0, 8)} ${series}`;
  const replaced = dated.filter(({ title, date }) => date !== newest.get(title));
  // Two editions of one day leave that day's other files alone.
  const gone = new Set(replaced.filter(({ title, date }) => !newest.get(title)?.startsWith(date.slice(0, 8))).map(editionOf));
  return new Set([...replaced, ...dated.filter((file) => gone.has(editionOf(file)))].map(({ name }) => name));
}

function datedOf(name: string): Dated | undefined {
  const date = DATE.exec(name)?.[0].replace(/\D/g, '');
  const title = name.replace(DATE, '/');
  return date === undefined ? undefined : { name, date, title, series: title.replace(/\d+/g, '') };
}
