import { closest } from 'fastest-levenshtein';
import { isMap, isNode, isScalar, LineCounter, parseDocument } from 'yaml';
import type { z } from 'zod';
import { UsageError } from './usage-error.ts';

/** A file's keys. Each has an `examples` entry in its metadata, which a refusal shows. */
export type FileSchema = z.ZodObject<Record<string, z.ZodType>>;

/**
 * Reads a configuration file, or throws a `UsageError` that names its path and line. Every scalar is text, so that `035`
 * means what it says.
 */
export function parseYamlFile<Schema extends FileSchema>(
  path: string,
  bytes: Uint8Array,
  schema: Schema,
): z.output<Schema> {
  const lineCounter = new LineCounter();
  const document = parseDocument(textOf(path, bytes), { schema: 'failsafe', lineCounter, prettyErrors: false });
  const refusal = (offset: number, fault: string): UsageError =>
    new UsageError(`${path}, line ${lineCounter.linePos(offset).line}: ${fault}`);
  const [error] = [...document.errors, ...document.warnings];
  if (error) throw refusal(error.pos[0], `this is not valid YAML (${error.message})`);

  const result = schema.safeParse(document.toJS() || {});
  if (result.success) return result.data;
  const { issues } = result.error;
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? (issues[0] as z.core.$ZodIssue);
  const node = document.getIn(issue.path, true);
  const keys = Object.keys(schema.shape);
  if (issue.code === 'unrecognized_keys') {
    const [key = ''] = issue.keys;
    const keyNode = isMap(node) && node.items.find((pair) => isScalar(pair.key) && pair.key.value === key)?.key;
    throw refusal(
      offsetOf(keyNode),
      `"${key}" is no key here; the nearest is ${exampleOf(schema, closest(key.toLowerCase(), keys))}`,
    );
  }
  const key = String(issue.path[0] ?? keys[0]);
  const fault =
    issue.path.length === 0
      ? 'expected keys with values'
      : `"${key}" is ${node === undefined ? 'missing' : 'wrong'}: ${issue.message}`;
  throw refusal(offsetOf(node), `${fault}, like ${exampleOf(schema, key)}`);
}

function textOf(path: string, bytes: Uint8Array): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new UsageError(`${path} is not UTF-8: save it in that encoding`);
  }
}

function offsetOf(node: unknown): number {
  return (isNode(node) && node.range?.[0]) || 0;
}

function exampleOf(schema: FileSchema, key: string): string {
  const [example] = (schema.shape[key]?.meta()?.examples ?? []) as unknown[];
  return `${key}: ${Array.isArray(example) ? `[${example.join(', ')}]` : example}`;
}
