/*
 * The lines below one key of a file, to be shown and replaced while every other line stays as it is. The parser only
 * says where the keys are: writing the document out again would change its layout and its quotes.
 */
import { isMap, isScalar, LineCounter, parseDocument } from 'yaml';

export interface Section {
  /** Less the indentation that its lines have in common. It is empty where the file lacks the key. */
  readonly text: string;
  /** The whole file, with this text below the key. */
  replacedBy(text: string): string;
}

const BOM = '\ufeff';

/** Gives `undefined` for a file that is not valid YAML, or does not begin each key on a line of its own. */
export function sectionOf(file: string, key: string): Section | undefined {
  const bom = file.startsWith(BOM) ? BOM : '';
  const lines = file.slice(bom.length).match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];
  const bare = lines.map((line) => line.replace(/[\r\n]+$/, ''));
  const keys = keysIn(bare.join('\n'));
  if (!keys) return undefined;
  const newline = /\r\n?|\n/.exec(file)?.[0] ?? '\n';
  const margin = ' '.repeat(keys[0]?.column ?? 0);
  const endOfFile = bare.findIndex((line) => /^\.\.\.(\s|$)/.test(line));
  const last = endOfFile < 0 ? bare.length : endOfFile;

  const index = keys.findIndex(({ name }) => name === key);
  const start = keys[index]?.line ?? last;
  const end = index < 0 ? last : endOfValue(bare, start, keys[index + 1]?.line ?? last, margin);
  const [, heading = `${margin}${key}:`, rest = ''] = (index >= 0 && /^([^:]*:)(.*)$/s.exec(bare[start] ?? '')) || [];
  const hasValueInline = !isRemark(rest);
  const below = dedented(bare.slice(start + 1, end));
  return {
    text: (hasValueInline ? [rest.trim(), ...below] : below).join('\n'),
    replacedBy(text: string): string {
      const before = lines.slice(0, start).join('');
      const own = [hasValueInline ? heading : heading + rest, ...indented(text, `${margin}  `)];
      const gap = /[^\r\n]$/.test(before) ? newline : '';
      return bom + before + gap + own.join(newline) + newline + lines.slice(end).join('');
    },
  };
}

export function indented(text: string, margin: string): string[] {
  const lines = text.trim() === '' ? [] : text.trimEnd().split(/\r\n?|\n/);
  return lines.map((line) => line && margin + line);
}

/** Lines and columns count from 0. */
function keysIn(text: string): { name: unknown; line: number; column: number }[] | undefined {
  const lineCounter = new LineCounter();
  const { contents, errors } = parseDocument(text, { schema: 'failsafe', lineCounter });
  if (errors.length > 0) return undefined;
  if (contents === null || (isScalar(contents) && !contents.value)) return [];
  if (!isMap(contents) || contents.flow) return undefined;
  return contents.items.map(({ key }) => {
    const { line, col } = lineCounter.linePos(key.range[0]);
    return { name: isScalar(key) ? key.value : undefined, line: line - 1, column: col - 1 };
  });
}

/** Indented comments after the value belong to it. One at the margin is about whatever follows. */
function endOfValue(lines: readonly string[], start: number, next: number, margin: string): number {
  let end = next;
  while (end > start + 1 && isRemark(lines[end - 1] ?? '')) end -= 1;
  for (let at = end; at < next; at++) {
    const line = lines[at] ?? '';
    if (line.trim() === '') continue;
    if (!line.startsWith(`${margin} `)) break;
    end = at + 1;
  }
  return end;
}

function dedented(lines: readonly string[]): string[] {
  const depthOf = (line: string): number => line.search(/[^ ]|$/);
  const values = lines.filter((line) => !isRemark(line));
  const common = (values.length > 0 ? values : lines.filter(Boolean)).reduce(
    (least, line) => Math.min(least, depthOf(line)),
    Number.POSITIVE_INFINITY,
  );
  return lines.map((line) => line.slice(Math.min(common, depthOf(line))));
}

/** A comment, or nothing. */
function isRemark(line: string): boolean {
  return /^\s*(#|$)/.test(line);
}
