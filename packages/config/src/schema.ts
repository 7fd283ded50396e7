import type { Layer } from './layers.ts';
import { hideCredentials } from './secrets.ts';
import { UsageError } from './usage-error.ts';
import type { Value } from './values.ts';

interface Description {
  /** One sentence for the manual. */
  readonly about: string;
  /** Other names for it, which win over its own within a layer. */
  readonly aliases?: readonly string[];
  /** Its value is never shown. */
  readonly secret?: boolean;
}

type WithDefault = Description & { readonly default: string; readonly example?: string };
type Required = Description & { readonly required: true; readonly example: string };
type Optional = Description & { readonly example: string };

export interface Setting<T> extends Description {
  readonly value: Value<T>;
  readonly default?: string;
  readonly example?: string;
  readonly required?: true;
}

/** Settings by the name that users give them. */
export type Schema = Readonly<Record<string, Setting<unknown>>>;

export type Settings<S extends Schema> = { readonly [Name in keyof S]: S[Name] extends Setting<infer T> ? T : never };

export function setting<T>(value: Value<T>, description: WithDefault | Required): Setting<T>;
export function setting<T>(value: Value<T>, description: Optional): Setting<T | undefined>;
export function setting<T>(value: Value<T>, description: WithDefault | Required | Optional): Setting<T> {
  return { ...description, value };
}

/**
 * Reads every setting from the first layer that has it, and reports all wrong ones in one error.
 * An empty value counts as unset, because that is what compose files make of a missing variable.
 */
export function readSettings<S extends Schema>(schema: S, layers: readonly Layer[]): Settings<S> {
  const values: Record<string, unknown> = {};
  const problems: string[] = [];
  for (const [name, setting] of Object.entries(schema)) {
    const given = findGiven([...(setting.aliases ?? []), name], layers);
    const text = given?.text ?? setting.default;
    values[name] = text === undefined ? undefined : setting.value.parse(text);
    if (values[name] === undefined && (text !== undefined || setting.required)) {
      problems.push(describeProblem(given?.name ?? name, text, setting));
    }
  }
  if (problems.length > 0) throw new UsageError(problems.join('\n'));
  return values as Settings<S>;
}

function findGiven(names: readonly string[], layers: readonly Layer[]): { name: string; text: string } | undefined {
  for (const layer of layers) {
    for (const name of names) {
      const text = layer[name];
      if (text) return { name, text };
    }
  }
  return undefined;
}

function describeProblem(name: string, text: string | undefined, setting: Setting<unknown>): string {
  const advice = `expected ${setting.value.expected}, like ${JSON.stringify(setting.example ?? setting.default)}`;
  if (text === undefined) return `${name} is not set: ${advice}`;
  if (setting.secret) return `${name} is wrong (its value is secret): ${advice}`;
  return `${name} is ${JSON.stringify(hideCredentials(text))}: ${advice}`;
}
