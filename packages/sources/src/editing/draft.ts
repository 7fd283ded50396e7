import { UsageError } from '@accession/config';
import { indented, parseYamlFile, type YamlFile } from '@accession/config/yaml';
import { z } from 'zod';
import { CHECKS, Editor, RULES } from '../rules/index.ts';

export const PARTS = ['rules', 'checks'] as const;
export type Part = (typeof PARTS)[number];

/** What stands below `rules:` and below `checks:`. Lines are counted within each. */
export type Draft = Readonly<Record<Part, string>>;

export class DraftRefused extends UsageError {
  readonly place: { readonly part: Part; readonly line: number } | undefined;

  constructor(message: string, place?: DraftRefused['place']) {
    super(message);
    this.place = place;
  }
}

const RULES_ALONE = z.strictObject({ rules: RULES });
const CHECKS_ALONE = z.strictObject({ checks: CHECKS });

/** Throws `DraftRefused`. */
export function editorOf(draft: Draft): Editor {
  const [rules, checks] = [parsePart('rules', draft, RULES_ALONE), parsePart('checks', draft, CHECKS_ALONE)];
  return new Editor('the draft', {
    value: { ...rules.value, ...checks.value },
    lineOf: (path) => (path[0] === 'rules' ? rules : checks).lineOf(path) - 1,
  });
}

/** The draft as plain maps, lists and texts. Throws `DraftRefused`. */
export function plainOf(draft: Draft): Record<string, unknown> {
  return { ...parsePart('rules', draft, RULES_ALONE).plain, ...parsePart('checks', draft, CHECKS_ALONE).plain };
}

/** Gives the text Unix line ends, and removes the `rules:` or `checks:` that comes along when an example is pasted. */
export function textOf(part: Part, draft: Draft): string {
  const text = draft[part].replace(/\r\n?/g, '\n').trimEnd();
  return text.replace(new RegExp(`^(\\n*)${part}: *`), '$1');
}

/** A part is parsed apart from the profile, so that no YAML alias in it can reach the value of another key. */
function parsePart<Schema extends z.ZodType>(part: Part, draft: Draft, schema: Schema): YamlFile<z.output<Schema>> {
  const lines = indented(textOf(part, draft), '  ');
  try {
    return parseYamlFile(`the text of the ${part}`, Buffer.from([`${part}:`, ...lines].join('\n')), schema);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    const [, below, fault] = /^[a-z ]+, line (\d+): (.*)$/s.exec(error.message) ?? [];
    const line = below ? Math.max(Number(below) - 1, 1) : lines.findIndex((one) => /[-:[,] +\*/.test(one)) + 1;
    if (line === 0) throw new DraftRefused(error.message);
    throw new DraftRefused(`line ${line} of the ${part}: ${fault ?? error.message}`, { part, line });
  }
}
