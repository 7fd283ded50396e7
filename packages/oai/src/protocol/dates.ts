const DAY_SECONDS = 86_400;

export function datestampOf(time: number): string {
  return new Date(time * 1000).toISOString().replace('.000', '');
}

/** The first and the last second of a day or a second, unless the text is neither. */
export function spanOf(text: string): { readonly first: number; readonly last: number } | undefined {
  if (!/^(?!0000)\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\dZ)?$/.test(text)) return undefined;
  const first = Date.parse(text) / 1000;
  // The parser takes 30 February for a day in March.
  if (Number.isNaN(first) || !datestampOf(first).startsWith(text)) return undefined;
  return { first, last: text.includes('T') ? first : first + DAY_SECONDS - 1 };
}
