/** A piece of a query, other than space and comments. */
export interface Token {
  /** In upper case, if it is a keyword. */
  readonly text: string;
  readonly start: number;
  readonly end: number;
  /** How many brackets of any kind enclose it. A bracket does not enclose itself. */
  readonly depth: number;
}

// A parser would refuse the dialects that real queries are written in. Tokens are all that is needed to find clauses.
const TOKEN = new RegExp(
  [
    /#[^\r\n]*/,
    /"""(?:[^\\]|\\.)*?"""|'''(?:[^\\]|\\.)*?'''|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/,
    /<[^<>"{}|^`\s]*>/,
    /[?$][\p{L}\p{M}\p{N}_·]+/u,
    /[\p{L}\p{N}_:@](?:[\p{L}\p{M}\p{N}_:%.-]|\\.)*/u,
    /\S/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gsu',
);

export function tokensOf(query: string): Token[] {
  const tokens: Token[] = [];
  let depth = 0;
  for (const { 0: text, index: start } of query.matchAll(TOKEN)) {
    if (text.startsWith('#')) continue;
    if (text === '}' || text === ')') depth--;
    tokens.push({ text: /^\w+$/.test(text) ? text.toUpperCase() : text, start, end: start + text.length, depth });
    if (text === '{' || text === '(') depth++;
  }
  return tokens;
}

/** The name of the variable that the token is, if it is one. */
export function variableOf(token: Token | undefined): string | undefined {
  return token && /^[?$]./.test(token.text) ? token.text.slice(1) : undefined;
}

/** SELECT, ASK, INSERT and so on. */
export function formOf(query: string): string | undefined {
  const form = /^(SELECT|ASK|CONSTRUCT|DESCRIBE|INSERT|DELETE|WITH|LOAD|CLEAR|DROP|CREATE|ADD|MOVE|COPY)$/;
  return tokensOf(query).find(({ text }) => form.test(text))?.text;
}

export function namesDataset(query: string): boolean {
  return tokensOf(query).some(({ text }) => text === 'FROM');
}
