import { alternativesOf, type JsonSchema, onOneLine } from '../../packages/config/src/yaml/json-schema.ts';
import { code, section, table } from './markdown.ts';
import { JSON_SCHEMAS } from './schemas.ts';

interface Key {
  readonly name: string;
  readonly schema: JsonSchema;
  readonly isRequired: boolean;
}

export function keysSections(): string[] {
  const profile = keysOf(JSON_SCHEMAS.source);
  const kinds = (JSON_SCHEMAS.destination.anyOf ?? []).map(keysOf);
  const isCommon = (key: Key): boolean =>
    kinds.every((keys) => keys.some((other) => JSON.stringify(other) === JSON.stringify(key)));

  return [
    section(
      '## Profiles',
      "A source's profile is `config/sources/NAME.yaml`. See [Profiles](profiles.md).",
      keyTable(profile),
    ),
    ...sectionsBelow(profile),
    section(
      '## Destinations',
      'A destination is `config/destinations/NAME.yaml`. See [Destinations](destinations.md). Every type has these keys,\nand its `rules` are written like [those of a profile](#rules).',
      keyTable((kinds[0] ?? []).filter(isCommon)),
    ),
    ...kinds.map((keys) => {
      const type = keys.find(({ name }) => name === 'type')?.schema.const;
      return section(`### type: ${type}`, keyTable(keys.filter((key) => !isCommon(key))));
    }),
    section(
      '## publish.yaml',
      '`config/publish.yaml` says what is public. See [Publishing](publishing.md).',
      keyTable(keysOf(JSON_SCHEMAS.publish)),
    ),
  ];
}

/** The keys of a map, or of the maps in a list. */
function keysOf(schema: unknown): Key[] {
  return alternativesOf(schema).flatMap(({ properties = {}, required = [], items }) => [
    ...Object.entries(properties as Record<string, JsonSchema>).map(([name, schema]) => ({
      name,
      schema,
      isRequired: required.includes(name),
    })),
    ...keysOf(items),
  ]);
}

/** A section for each key that has keys of its own. */
function sectionsBelow(keys: readonly Key[], above = ''): string[] {
  return keys.flatMap(({ name, schema }) => {
    const [path, own] = [`${above}${name}`, keysOf(schema)];
    if (own.length === 0) return [];
    const lead = schema.type === 'array' ? `Each item in the list ${code(name)}` : code(name);
    return [section(`### ${path}`, `${lead} can have these keys.`, keyTable(own)), ...sectionsBelow(own, `${path}: `)];
  });
}

function keyTable(keys: readonly Key[]): string {
  return table(['key', 'meaning', 'example'], keys.map(cellsOf));
}

function cellsOf({ name, schema, isRequired }: Key): string[] {
  const [example] = schema.examples ?? [];
  if (!schema.description || example === undefined) throw new Error(`describe the key "${name}" with about()`);
  const sentences = [
    schema.description.replaceAll('*', '`*`'),
    schema.enum && `One of ${schema.enum.map((word) => code(String(word))).join(', ')}.`,
    schema.default !== undefined && `By default ${code(String(schema.default))}.`,
    isRequired && 'Required.',
  ];
  return [code(name), sentences.filter(Boolean).join(' '), code(onOneLine(example))];
}
