import { closest } from 'fastest-levenshtein';
import {
  type Document,
  type ErrorCode,
  isMap,
  isNode,
  isScalar,
  LineCounter,
  parseDocument,
  type Scalar,
  visit,
} from 'yaml';
import type { z } from 'zod';
import { UsageError } from '../usage-error.ts';
import { keysAt } from './json-schema.ts';

type Path = readonly PropertyKey[];

export interface YamlFile<Value> {
  readonly value: Value;
  /** The same before the schema has read it: maps, lists and texts. */
  readonly plain: Readonly<Record<string, unknown>>;
  /** The line of a key or a list's item, like `['rules', 2]`. */
  lineOf(path: Path): number;
  /** The file's text with another value for a key that has one. All else keeps its line. */
  textWith(path: Path, value: string): string;
}

const MOST_BYTES = 256 * 1024;

const BACKSLASHES = 'put a text with backslashes in single quotes';
const ADVICE: Partial<Record<ErrorCode, string>> = {
  BAD_DQ_ESCAPE: BACKSLASHES,
  BLOCK_AS_IMPLICIT_KEY: 'put a text with a colon in quotes, and begin the keys of one item in the same column',
};

/**
 * Reads a configuration file, or throws a `UsageError` that names its path and line. Every scalar is text, so that `035`
 * means what it says. A refusal shows the `examples` in the metadata of the key at fault.
 */
export function parseYamlFile<Schema extends z.ZodType>(
  path: string,
  bytes: Uint8Array,
  schema: Schema,
): YamlFile<z.output<Schema>> {
  const lineCounter = new LineCounter();
  const text = textOf(path, bytes);
  const document = parseDocument(text, { schema: 'failsafe', lineCounter, prettyErrors: false });
  const lineAt = (offset: number): number => Math.max(lineCounter.linePos(offset).line, 1);
  const lineOf = (place: Path): number => lineAt(offsetOf(document, place));
  const textWith = (place: Path, value: string): string => replaced(text, document.getIn(place, true), value);
  const [error] = [...document.errors, ...document.warnings];
  if (error) {
    const advice = ADVICE[error.code] ? `: ${ADVICE[error.code]}` : '';
    throw new UsageError(`${path}, line ${lineAt(error.pos[0])}: this is not valid YAML (${error.message})${advice}`);
  }
  visit(document, {
    Scalar(_, scalar) {
      const fault = whyMisread(scalar);
      if (fault) throw new UsageError(`${path}, line ${lineAt(scalar.range?.[0] ?? 0)}: ${fault}`);
    },
  });

  const plain = plainOf(path, document);
  const result = schema.safeParse(plain);
  if (result.success) return { value: result.data, plain, lineOf, textWith };
  const { issues } = result.error;
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? (issues[0] as z.core.$ZodIssue);
  const place = issue.code === 'unrecognized_keys' ? [...issue.path, issue.keys[0] ?? ''] : issue.path;
  throw new UsageError(`${path}, line ${lineOf(place)}: ${describe(issue, document, schema)}`);
}

/** Valid YAML that says something else than its writer thinks. */
function whyMisread({ type, value }: Scalar): string | undefined {
  if (type === 'PLAIN' && /^[“‘„].*[”’“]$/s.test(String(value)))
    return `the quotes around ${value} are curly, and would be part of the text: type straight ones`;
  return type === 'QUOTE_DOUBLE' && String(value).includes('\b')
    ? `\\b is read as a backspace: ${BACKSLASHES}`
    : undefined;
}

function textOf(path: string, bytes: Uint8Array): string {
  if (bytes.length > MOST_BYTES) throw new UsageError(`${path} is larger than 256 KiB, the most that it may be`);
  try {
    // YAML ends a line at a bare carriage return, but the parser does not.
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes).replace(/\r\n?/g, '\n');
  } catch {
    throw new UsageError(`${path} is not UTF-8: save it in that encoding`);
  }
}

function replaced(text: string, node: unknown, value: string): string {
  if (!isNode(node) || !node.range) return text;
  const [start, end] = node.range;
  const lineBreaks = text.slice(start, end).match(/\n */g) ?? [];
  return text.slice(0, start) + JSON.stringify(value) + lineBreaks.join('') + text.slice(end);
}

function plainOf(path: string, document: Document): Record<string, unknown> {
  try {
    // An alias may hold itself, which JSON refuses.
    return JSON.parse(JSON.stringify(document.toJS() || {}));
  } catch {
    throw new UsageError(`${path} has a value that begins with *, and cannot be read as an alias: put it in quotes`);
  }
}

function describe(issue: z.core.$ZodIssue, document: Document, schema: z.ZodType): string {
  if (issue.code === 'unrecognized_keys') {
    const [key = ''] = issue.keys;
    const keys = keysAt(schema, issue.path);
    // Below keys that the user chooses, such as a condition's tag, there are no examples to look up.
    if (keys.size === 0) return `"${key}" is no key here: ${issue.message}`;
    const owner = [...keys.keys()].find((one) => keysAt(schema, [...issue.path, one, 0]).has(key));
    if (owner) return `"${key}" is no key here: it belongs in an item of ${owner}, in line with that item's other keys`;
    const nearest = closest(key.toLowerCase(), [...keys.keys()]);
    return `"${key}" is no key here; the nearest is ${nearest}: ${keys.get(nearest)}`;
  }
  for (let depth = issue.path.length - 1; depth >= 0; depth--) {
    const key = String(issue.path[depth]);
    const example = keysAt(schema, issue.path.slice(0, depth)).get(key);
    if (example === undefined) continue;
    const fault = document.hasIn(issue.path.slice(0, depth + 1)) ? 'wrong' : 'missing';
    return `"${key}" is ${fault}: ${issue.message}, like ${key}: ${example}`;
  }
  const [first = []] = keysAt(schema, []);
  return `${issue.code === 'custom' ? issue.message : 'expected keys with values'}, like ${first.join(': ')}`;
}

/** Of the key or item, or of the nearest one around it that is there. */
function offsetOf(document: Document, path: Path): number {
  if (path.length === 0) return 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && key.value === path.at(-1))?.key
    : document.getIn(path, true);
  return isNode(node) && node.range ? node.range[0] : offsetOf(document, path.slice(0, -1));
}
