const IRI = '<[^\\x00-\\x20<>\\\\"]*>';
const NODE = `(?:${IRI}|_:\\w[\\w-]*(?![\\w-]|\\.\\S))`;
const STRING = '"(?:[^\\x00-\\x1f"\\\\]|\\\\["\\\\bfnrt]|\\\\u[\\da-fA-F]{4})*"';
const LITERAL = `(${STRING})(?:@([a-zA-Z]+(?:-[a-zA-Z\\d]+)*)|\\^\\^(${IRI}))?`;

/** The usual line of N-Triples or N-Quads. Its string has only escapes that JSON has too. */
export const USUAL_LINE = new RegExp(
  `^[ \\t]*(${NODE})[ \\t]*(${IRI})[ \\t]*(?:(${NODE})|${LITERAL})[ \\t]*(?:(${NODE})[ \\t]*)?\\.[ \\t\\r]*$`,
);

/** Matching takes memory for each character. */
export const LONGEST_MATCHED = 65_536;

const DIRECTIVE = /^\s*@?(?:prefix\s+\S*:|base\s*<|version\s*["'])/i;
const IRIS_STRINGS_AND_COMMENT = /("""|''')|<[^<>"]*>|"(?:[^"\\]|\\.)*"|#.*/g;
const ONLY_TERMS = '^(?:[\\s;,.^\\d]|a |GRAPH|_:\\S+\\s|@[\\w-]+(?![\\w-]))*?';
/** A graph, a long string or a directive changes the meaning of whole statements after it. */
const CHANGES_LATER_LINES = new RegExp(`${ONLY_TERMS}(?:\\{|"""|'''|@prefix|@base)`);
const LEFT_OPEN = new RegExp(`${ONLY_TERMS}(?:[[(]|[;,]\\s*$)`);
const SUBJECT_ALONE = new RegExp(`^${NODE}\\r?$`);
const STATEMENT = /^\s*(?:<[^<>"]*>|_:\S+)\s*<[^<>"]*>\s*[<"_].*\.\s*$/;
const CUT_IN_VALUE = /^\s*(?:<[^<>"]*>|_:\S+)\s*<[^<>"]*>\s*(?:"(?!"")(?:[^"\\]|\\.)*\\?|<[^<>"]*)$/;

/** Whether the line is the start of a statement, up to somewhere in its value. */
export function isCutInValue(line: string): boolean {
  return CUT_IN_VALUE.test(line);
}

/** Whether the line has the outline of a statement. Its terms are not checked. */
export function isStatement(line: string): boolean {
  return STATEMENT.test(line);
}

/**
 * Whether the lines after this line cannot be read without it. A `sure` line is Turtle. An `open` line leaves its statement
 * unfinished, which may also be damage.
 */
export function signOfTurtle(line: string): 'sure' | 'open' | undefined {
  const text = line.slice(0, LONGEST_MATCHED);
  const punctuation = text.replace(IRIS_STRINGS_AND_COMMENT, '$1 ');
  if (DIRECTIVE.test(text) || CHANGES_LATER_LINES.test(punctuation)) return 'sure';
  if (text !== line) return /[;,[(]/.test(line.trimEnd().slice(-1)) ? 'open' : undefined;
  return SUBJECT_ALONE.test(text) || LEFT_OPEN.test(punctuation) ? 'open' : undefined;
}
