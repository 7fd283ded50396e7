const MOST_SHOWN = 3;

/** How two lists differ, in whatever order. Something that is there twice differs from being there once. */
export function compare(what: string, found: readonly string[], expected: readonly string[]): string[] {
  const surplus = [...found];
  const missing = expected.filter((item) => {
    const at = surplus.indexOf(item);
    if (at >= 0) surplus.splice(at, 1);
    return at < 0;
  });
  return [...listed(`${what} lacks`, missing), ...listed(`${what} should not have`, surplus)];
}

export function listed(what: string, items: readonly string[]): string[] {
  if (items.length === 0) return [];
  return [`${what} ${items.length}: ${items.slice(0, MOST_SHOWN).join('; ')}${items.length > MOST_SHOWN ? '; …' : ''}`];
}
