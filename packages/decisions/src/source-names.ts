/** The source that a name means. A new name that differs from a known one only in letter case or spaces means that one. */
export function sourceMeant(name: string, known: readonly string[]): string {
  if (known.includes(name)) return name;
  return known.find((other) => sourceKey(other) === sourceKey(name)) ?? name.trim();
}

export function sourceKey(name: string): string {
  return name.normalize('NFC').toLowerCase().replace(/\s/g, '');
}
