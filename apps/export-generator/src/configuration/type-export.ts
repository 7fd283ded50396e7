import { iri, XSD } from '@accession/catalogue';
import { z } from 'zod';
import { unknownKeyWarnings } from './unknown-keys.ts';

/** One entry of `types`. Terms are in N-Triples form. */
export interface TypeRule {
  /** The file and the entry, for messages. */
  readonly place: string;
  readonly type: string;
  readonly properties: readonly string[];
  readonly hasAllTypes: boolean;
  readonly prologue: string;
  /** Binds `?resource` to each resource that is exported. */
  readonly pattern: string;
}

const PREDEFINED = { rdf: 'http://www.w3.org/1999/02/22-rdf-syntax-ns#', xsd: XSD };

const ENTRY = z.looseObject({
  type: z.string(),
  requiredProperties: z.array(z.string()).nullish(),
  optionalProperties: z.array(z.string()).nullish(),
  additionalFilter: z.string().nullish(),
  hasDateFilter: z.boolean().nullish(),
});
const SCHEMA = z.looseObject({ prefixes: z.record(z.string(), z.string()).nullish(), types: z.array(ENTRY) });

export interface TypeExport {
  readonly types: readonly TypeRule[];
  readonly warnings: readonly string[];
}

export async function readTypeExport(text: string, file: string): Promise<TypeExport> {
  const module = file.endsWith('.js') ? await importText(text) : { default: parseJson(text) };
  const { data, error } = SCHEMA.safeParse(module.default);
  if (error) {
    const problems = error.issues.map(({ path, message }) => `${z.core.toDotPath(path) || 'top level'}: ${message}`);
    throw new Error(problems.join('\n'));
  }
  const warnings = [
    ...unknownKeyWarnings(data, Object.keys(SCHEMA.shape), 'top level'),
    ...data.types.flatMap((entry, index) => unknownKeyWarnings(entry, Object.keys(ENTRY.shape), `types[${index}]`)),
  ];
  const prefixes = new Map(Object.entries({ ...PREDEFINED, ...data.prefixes }));
  const prologue = [...prefixes].map(([name, namespace]) => `PREFIX ${name}: <${namespace}> `).join('');

  const types = data.types.map((entry, index) => {
    const place = `types[${index}]`;
    const expand = (name: string): string => expanded(name.trim(), prefixes, place);
    const [required, optional] = [entry.requiredProperties ?? [], entry.optionalProperties ?? []];
    if (entry.hasDateFilter && !module.constructDateFilter) {
      throw new Error(`${place}: hasDateFilter needs a type-export.js that exports constructDateFilter()`);
    }
    const pattern = [
      `?resource a ${expand(entry.type)} .`,
      ...required.map((name, at) => `?resource ${expand(name)} ${variableFor(name, required.slice(0, at))} .`),
      entry.additionalFilter ?? '',
      entry.hasDateFilter ? (module.constructDateFilter?.() ?? '') : '',
    ];
    return {
      place: `${file}: ${place}`,
      type: expand(entry.type),
      properties: [...required, ...optional].map(expand),
      hasAllTypes: optional.length > 0 || required.map(expand).includes(`<${PREDEFINED.rdf}type>`),
      prologue,
      pattern: `${pattern.join('\n')}\n`,
    };
  });
  return { types, warnings: warnings.map((warning) => `${file}: ${warning}`) };
}

/** The name less its punctuation. Were two properties to share a variable, their values would have to be equal. */
function variableFor(name: string, earlier: readonly string[]): string {
  const spelt = (one: string): string => `?${one.replace(/[^\p{L}\p{N}_]/gu, '')}`;
  return ['resource', ...earlier].map(spelt).includes(spelt(name)) ? '[]' : spelt(name);
}

function expanded(name: string, prefixes: ReadonlyMap<string, string>, place: string): string {
  const [, prefix = '', local] = /^([^<:]*):(.*)$/s.exec(name) ?? [];
  if (local !== undefined && !prefixes.has(prefix)) {
    throw new Error(`${place}: the prefix of "${name}" is not declared: add "${prefix}" to prefixes`);
  }
  const full = local === undefined ? /^<(.*)>$/.exec(name)?.[1] : prefixes.get(prefix) + local.replaceAll('\\', '');
  if (full !== undefined && iri.parse(full) === full) return `<${full}>`;
  throw new Error(`${place}: found "${name}", expected a prefixed name like "foaf:name", or an IRI between < and >`);
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const lineAt = (_: string, position: string): string =>
      `at line ${text.slice(0, Number(position)).split('\n').length}`;
    throw new Error((error as Error).message.replace(/at position (\d+).*/, lineAt).replace(/\s+/g, ' '));
  }
}

// By its text, it is a module whatever package.json stands above it, and is read again when it has changed.
function importText(text: string): Promise<{ default: unknown; constructDateFilter?: () => string }> {
  return import(`data:text/javascript,${encodeURIComponent(text)}`).catch((error: Error) => {
    throw new Error(error.message.replace(/data:text\/javascript,\S*/g, 'type-export.js'));
  });
}
