export type Header = readonly [name: string, value: string];

export interface Frame {
  readonly command: string;
  readonly headers: ReadonlyMap<string, string>;
}

const ESCAPES: Readonly<Record<string, string>> = { '\\': '\\\\', '\n': '\\n', '\r': '\\r', ':': '\\c' };
const UNESCAPES = new Map(Object.entries(ESCAPES).map(([plain, escaped]) => [escaped, plain]));

export function headerLine(header: Header): string {
  return header.map((text) => text.replace(/[\\\n\r:]/g, (character) => ESCAPES[character] as string)).join(':');
}

/** A STOMP 1.2 frame up to its body, which a NUL must follow. */
export function frameHead(command: string, lines: readonly string[]): string {
  return `${command}\n${lines.join('\n')}\n\n`;
}

/** Reads a frame less its NUL. What a broker says to a sender has no body that matters, and none with a NUL. */
export function readFrame(text: string): Frame {
  const [head = ''] = text.trimStart().split(/\r?\n\r?\n/, 1);
  const [command = '', ...lines] = head.split(/\r?\n/);
  const headers = lines.map((line): [string, string] => {
    const colon = line.indexOf(':');
    return [line.slice(0, colon), line.slice(colon + 1).replace(/\\./g, (code) => UNESCAPES.get(code) ?? code)];
  });
  // Of a repeated header, the first counts.
  return { command, headers: new Map(headers.reverse()) };
}
