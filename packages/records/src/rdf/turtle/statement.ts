const IRI = '<[^\\x00-\\x20<>\\\\"]*>';
const NODE = `(?:${IRI}|_:\\w[\\w-]*(?![\\w-]|\\.\\S))`;
const STRING = '"(?:[^\\x00-\\x1f"\\\\]|\\\\["\\\\bfnrt]|\\\\u[\\da-fA-F]{4})*"';
const LITERAL = `(${STRING})(?:@([a-zA-Z]+(?:-[a-zA-Z\\d]+)*)|\\^\\^(${IRI}))?`;

/** The usual line of N-Triples or N-Quads, whose string is also one of JSON. */
export const PLAIN_STATEMENT = new RegExp(
  `^[ \\t]*(${NODE})[ \\t]*(${IRI})[ \\t]*(?:(${NODE})|${LITERAL})[ \\t]*(?:(${NODE})[ \\t]*)?\\.[ \\t\\r]*$`,
);

/** Matching takes memory for each character. */
export const LONGEST_MATCHED = 65_536;

const DIRECTIVE = /^\s*@?(?:prefix\s+\S*:|base\s*<|version\s*["'])/i;
const IRIS_STRINGS_AND_COMMENT = /("""|''')|<[^<>"]*>|"(?:[^"\\]|\\.)*"|#.*/g;
const ONLY_TERMS = '^(?:[\\s;,.^\\d]|a |GRAPH|_:\\S+\\s|@[\\w-]+(?![\\w-]))*?';
/** A graph, a long string or a directive changes the meaning of whole statements after it. */
const GOVERNS = new RegExp(`${ONLY_TERMS}(?:\\{|"""|'''|@prefix|@base)`);
const GOES_ON = new RegExp(`${ONLY_TERMS}(?:[[(]|[;,]\\s*$)`);
const SUBJECT_ALONE = new RegExp(`^${NODE}\\r?$`);
const STATEMENT = /^\s*(?:<[^<>"]*>|_:\S+)\s*<[^<>"]*>\s*[<"_].*\.\s*$/;
const CUT_IN_VALUE = /^\s*(?:<[^<>"]*>|_:\S+)\s*<[^<>"]*>\s*(?:"(?!"")(?:[^"\\]|\\.)*\\?|<[^<>"]*)$/;

/** Whether it is the start of a statement, up to somewhere in its value. */
export function isCutInValue(line: string): boolean {
  return CUT_IN_VALUE.test(line);
}

/** By its outline alone. */
export function isStatement(line: string): boolean {
  return STATEMENT.test(line);
}

/** Whether the lines after it cannot be read without it. One that is `open` is just bad if a whole statement follows. */
export function signOfTurtle(line: string): 'sure' | 'open' | undefined {
  const text = line.slice(0, LONGEST_MATCHED);
  const punctuation = text.replace(IRIS_STRINGS_AND_COMMENT, '$1 ');
  if (DIRECTIVE.test(text) || GOVERNS.test(punctuation)) return 'sure';
  if (text !== line) return /[;,[(]/.test(line.trimEnd().slice(-1)) ? 'open' : undefined;
  return SUBJECT_ALONE.test(text) || GOES_ON.test(punctuation) ? 'open' : undefined;
}
