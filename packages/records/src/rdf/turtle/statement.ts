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
/** After nothing but terms, it leaves a statement, a graph or a long string open, or has a directive. */
const GOES_ON = /^(?:[\s;,.^\d]|a |GRAPH|_:\S+\s|@[\w-]+(?![\w-]))*?(?:[[({]|"""|'''|@prefix|@base|[;,]\s*$)/;
const SUBJECT_ALONE = new RegExp(`^${NODE}\\r?$`);

/** Whether the lines after it cannot be read without it. */
export function showsTurtle(line: string): boolean {
  const text = line.slice(0, LONGEST_MATCHED);
  return (
    DIRECTIVE.test(text) || SUBJECT_ALONE.test(text) || GOES_ON.test(text.replace(IRIS_STRINGS_AND_COMMENT, '$1 '))
  );
}
