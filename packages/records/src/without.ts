/** Each of `others` cancels only one item with the same key, since a field or a value may be repeated. */
export function without<T>(items: readonly T[], others: readonly T[], keyOf: (item: T) => string = String): T[] {
  const counts = new Map<string, number>();
  for (const key of others.map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return items.filter((item) => {
    const key = keyOf(item);
    const count = counts.get(key) ?? 0;
    counts.set(key, count - 1);
    return count <= 0;
  });
}
