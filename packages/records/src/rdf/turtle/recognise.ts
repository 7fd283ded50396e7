import type { Head } from '../../reading/reader.ts';
import { isCutInValue, isStatement, signOfTurtle } from './statement.ts';

/** The parser takes a space in an IRI. With a scheme before it and no attribute after it, it is no tag of XML. */
const IRI = `(?:<[^<>"\\s]*>|<(?![^<>]*=\\s*') *[a-zA-Z][a-zA-Z\\d+.-]*:(?=[^<>"\\s]* )[^<>"\\r\\n]*>)`;
const NAME = '(?:[\\p{L}_][\\p{L}\\d_.-]*)?:[\\p{L}\\d_][^\\s/]*';
const NODE = `(?:${IRI}|_:\\S+|\\([^()]*\\)|\\[\\s*\\]?)`;
const TERM = `(?:${IRI}|${NAME}|a)`;

const COMMENT_LINES = /^[ \t]*#.*$/gm;
const TURTLE_DIRECTIVE = /^@(?:prefix\s*\S*:|base\s*<|version\s*["'])/i;
const SHARED_DIRECTIVES = /^(?:(?:PREFIX\s+[^\s:]*:\s*<[^>]*>|BASE\s*<[^>]*>|VERSION\s*"1\.[^"]*")\s*(?:#.*\s*)?)*/i;
const SPARQL =
  /^(?:SELECT|CONSTRUCT|ASK|DESCRIBE|INSERT|DELETE|WITH|LOAD|CLEAR|CREATE|DROP|ADD|MOVE|COPY|DEFINE)[\s{*(?]/i;
const STATEMENT = new RegExp(`^(?:(?:GRAPH\\s*)?${NODE}?\\s*\\{\\s*)?${NODE}\\s*(?:${IRI}|a\\s+${IRI})`, 'iu');
/** `<html><head>` and `<s> <p>` begin alike, but only markup goes on to close a tag. */
const MARKUP = /^<(?:[!?]|[^\s/#>]+>.*?<\/[^\s/#>]+>)/s;
const TURTLE_LINE = new RegExp(`^\\s*(?:@prefix\\s|${TERM}\\s+(?:${TERM}\\s|"|${TERM}[.;,]).*(?<=[.;,]\\s*)$)`, 'u');
const LINES_JUDGED = 20;
const CHARACTERS_JUDGED = 2000;

/** Most lines are whole statements, and none is part of a Turtle statement of several lines. */
export function looksLikeNTriples(head: Head): boolean {
  if (!looksLikeTurtle(head)) return false;
  const lines = wholeLinesOf(head);
  if (lines.length === 0) return isCutInValue(head.text.slice(head.text.lastIndexOf('\n') + 1));
  const others = lines.filter((line) => !isStatement(line));
  if (others.length === lines.length || others.length * 2 > lines.length) return false;
  return (
    !lines.some((line, index) => showsTurtle(line, lines[index + 1])) &&
    !others.some((line) => /^\s+[<"]|^\s*a\s+<|^\s*\.\s*$/.test(line))
  );
}

/** It leaves out blank lines and comments. */
function wholeLinesOf({ text, whole }: Head): string[] {
  const all = text.split('\n').slice(0, whole ? undefined : -1);
  return all.filter((line) => /^\s*[^\s#]/.test(line));
}

function showsTurtle(line: string, next: string | undefined): boolean {
  const sign = signOfTurtle(line);
  return sign === 'sure' || (sign === 'open' && next !== undefined && !isStatement(next));
}

/** Turtle, TriG, N-Triples or N-Quads, also where the first lines are damaged. */
export function looksLikeTurtle(head: Head): boolean {
  const { text, whole } = head;
  const content = text.replace(COMMENT_LINES, '').trimStart();
  if (content === '') return !whole;
  if (TURTLE_DIRECTIVE.test(content)) return true;
  const body = content.replace(SHARED_DIRECTIVES, '');
  if (SPARQL.test(body)) return false;
  if (body !== content) return true;
  const opening = body.slice(0, CHARACTERS_JUDGED);
  return (STATEMENT.test(opening) && !MARKUP.test(body)) || isMostlyTurtle(body) || isMostlyStatements(head);
}

/** This finds N-Triples however bad its first lines are. A line of markup can have the outline of a statement, but closes a tag. */
function isMostlyStatements(head: Head): boolean {
  const lines = wholeLinesOf(head);
  const statements = lines.filter((line) => isStatement(line) && !/^[^"]*<\/\w+>/.test(line));
  return statements.length > 0 && statements.length * 2 >= lines.length && !/^```/m.test(head.text);
}

/** A manual that quotes a few lines of Turtle is still prose. */
function isMostlyTurtle(text: string): boolean {
  const lines = text.match(/\S.*/g)?.slice(0, LINES_JUDGED) ?? [];
  const turtle = lines.filter((line) => line.length < CHARACTERS_JUDGED && TURTLE_LINE.test(line));
  return turtle.length * 2 >= lines.length && !text.includes('```');
}
