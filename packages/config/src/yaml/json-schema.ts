import { stringify } from 'yaml';
import { z } from 'zod';

export type JsonSchema = z.core.JSONSchema.JSONSchema;

/** What an editor checks a file against. Its YAML reads `650` as a number and `true` as a truth value. */
export function jsonSchemaOf(schema: z.ZodType): JsonSchema {
  return z.toJSONSchema(schema, {
    io: 'input',
    override({ zodSchema, jsonSchema }) {
      // zod takes the examples of a value that it transforms for those of the result, and leaves them out.
      jsonSchema.examples ??= z.globalRegistry.get(zodSchema)?.examples as unknown[] | undefined;
      const isFreeText = jsonSchema.type === 'string' && !jsonSchema.enum && !jsonSchema.const && !jsonSchema.format;
      if (isFreeText) Object.assign(jsonSchema, { type: ['string', 'number', 'boolean'] });
    },
  });
}

/** The keys that may stand at a place in a file, each with an example of its value. */
export function keysAt(schema: z.ZodType, path: readonly PropertyKey[]): Map<string, string> {
  let places = alternativesOf(jsonSchemaOf(schema));
  for (const step of path) {
    places = places.flatMap((place) =>
      alternativesOf(typeof step === 'number' ? place.items : place.properties?.[String(step)]),
    );
  }
  const keys = places.flatMap(({ properties = {} }) => Object.entries(properties as Record<string, JsonSchema>));
  return new Map(keys.map(([key, { examples = ['…'] }]) => [key, onOneLine(examples[0])]));
}

export function alternativesOf(schema: unknown): JsonSchema[] {
  if (typeof schema !== 'object' || schema === null) return [];
  const { anyOf = [], oneOf = [] } = schema as JsonSchema;
  return [schema as JsonSchema, ...[...anyOf, ...oneOf].flatMap(alternativesOf)];
}

export function onOneLine(example: unknown): string {
  const style = { schema: 'failsafe', collectionStyle: 'flow', flowCollectionPadding: false, lineWidth: 0 } as const;
  return stringify(example, style).trim();
}
