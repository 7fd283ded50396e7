import { once } from 'node:events';
import { relative } from 'node:path';

/** Writes lines to standard output, no faster than they are read. */
export async function print(lines: readonly string[]): Promise<void> {
  if (!process.stdout.write(lines.map((line) => `${escapeControls(line)}\n`).join('')))
    await once(process.stdout, 'drain');
}

export async function printJson(value: unknown): Promise<void> {
  await print(
    JSON.stringify(value, null, 2)
      .replace(/[\x7f-\x9f]/g, escaped)
      .split('\n'),
  );
}

/** Prints `{"name": […]}` with an item a line, so that a list of any length needs no memory. */
export async function printJsonList(name: string, items: AsyncIterable<unknown>): Promise<void> {
  let line = `{${JSON.stringify(name)}: [`;
  let separator = '';
  for await (const item of items) {
    await print([line + separator]);
    line = JSON.stringify(item).replace(/[\x7f-\x9f]/g, escaped);
    separator = ',';
  }
  await print([line, ']}']);
}

/** File names and records hold control characters, which a terminal would obey. */
export function escapeControls(text: string): string {
  return text.replace(/\p{Cc}/gu, escaped);
}

function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** From the current folder, where the path is below it. */
export function shortPath(path: string): string {
  const short = relative(process.cwd(), path);
  return short.startsWith('..') || path.includes('://') ? path : short;
}

/** Lines up cells in columns. The last column takes what room it needs. */
export function tableLines(rows: readonly (readonly string[])[]): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, cell.length);
  }
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}

/** In local time, to the minute. */
export function localTime(iso: string): string {
  const time = new Date(iso);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace('T', ' ');
}
