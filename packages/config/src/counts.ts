export function formatCount(count: number): string {
  return count.toLocaleString('en');
}

/** Like "1 entry" and "2,000 entries". */
export function counted(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}
