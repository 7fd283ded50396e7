/** A heading and its paragraphs. An empty paragraph is left out. */
export function section(heading: string, ...paragraphs: readonly string[]): string {
  return [heading, ...paragraphs].filter((text) => text !== '').join('\n\n');
}

/** Gives nothing if there are no rows. */
export function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  if (rows.length === 0) return '';
  const lines = [header, header.map(() => '---'), ...rows];
  return lines.map((cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`).join('\n');
}

export function code(text: string): string {
  return `\`${text}\``;
}

export function codeBlock(text: string): string {
  return `\`\`\`\n${text.trimEnd()}\n\`\`\``;
}
