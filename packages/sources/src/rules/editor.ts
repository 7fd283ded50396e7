import type { YamlFile } from '@accession/config/yaml';
import type { Edited, RuleExample } from '@accession/jobs';
import type { ControlField, MarcRecord, Note } from '@accession/records';
import type { Check } from './checks.ts';
import { describeField, type Fields, sizeOf } from './fields.ts';
import { beginRecord, LimitExceeded, MOST_GROWTH } from './pattern.ts';
import type { Rule } from './rules.ts';
import { fieldsOf } from './selector.ts';

/** A file whose schema has `rules: RULES`, and perhaps `checks: CHECKS`. */
export type RuleFile = Pick<
  YamlFile<{ readonly rules: readonly Rule[]; readonly checks?: readonly Check[] }>,
  'value' | 'lineOf'
>;

type WithLine<T> = T & { readonly line: number };

const MOST_FIELDS_SHOWN = 3;
const LONGEST_SHOWN = 300;

/** Puts MARC records through a file's rules, and then through its checks. */
export class Editor {
  readonly #name: string;
  readonly #rules: readonly WithLine<Rule>[];
  readonly #checks: readonly WithLine<Check>[];

  /** `name` is the file's name, for the reasons of skipped and rejected records. */
  constructor(name: string, { value, lineOf }: RuleFile) {
    this.#name = name;
    this.#rules = value.rules.map((rule, index) => ({ ...rule, line: lineOf(['rules', index]) }));
    this.#checks = (value.checks ?? []).map((check, index) => ({ ...check, line: lineOf(['checks', index]) }));
  }

  /** Its rules and checks, in order. */
  get steps(): WithLine<{ readonly name: string }>[] {
    return [...this.#rules, ...this.#checks].map(({ line, name }) => ({ line, name }));
  }

  get canSkip(): boolean {
    return this.#rules.some((rule) => 'skips' in rule);
  }

  /**
   * With `wantsExample`, the result also has a trail: the steps that did something, by their places in `steps`. For
   * each of those, `wantsExample` says whether to keep the fields before and after.
   */
  edit(record: MarcRecord, wantsExample?: (step: number) => boolean): Edited {
    const [steps, examples, notes]: [number[], RuleExample[], Note[]] = [[], [], []];
    const trail = wantsExample && { steps, examples };
    let [step, line] = [-1, 0];
    const noteStep = (before: Fields = [], after: Fields = []): void => {
      steps.push(step);
      if (wantsExample?.(step)) examples.push({ step, went: onlyIn(before, after), came: onlyIn(after, before) });
    };
    const stop = (kind: 'skipped' | 'rejected', fault: string): Edited => {
      noteStep();
      return { kind, fault, reason: `${fault} (${this.#name}, line ${line})`, trail };
    };

    beginRecord();
    const delivered = fieldsOf(record);
    let fields: Fields = delivered;
    try {
      for (const rule of this.#rules) {
        [step, line] = [step + 1, rule.line];
        if (!rule.applies(fields)) continue;
        if ('skips' in rule) return stop('skipped', rule.skips);
        const edited = rule.edit(fields);
        if (edited === fields) continue;
        if (edited.length === 1) return stop('rejected', 'a rule leaves it with no field');
        if (rule.multiplies) requireSmall(edited, delivered);
        noteStep(fields, edited);
        fields = edited;
      }
      requireSmall(fields, delivered);
      for (const check of this.#checks) {
        [step, line] = [step + 1, check.line];
        const fault = check.faultOf(fields);
        if (fault === undefined) continue;
        if (!check.onlyWarns) return stop('rejected', fault);
        noteStep();
        notes.push({ kind: 'warned', text: `${fault} (${this.#name}, line ${line})` });
      }
    } catch (error) {
      if (!(error instanceof LimitExceeded)) throw error;
      return stop('rejected', `a rule cannot be applied: ${error.message}`);
    }
    const edited =
      fields === delivered ? record : { leader: (fields[0] as ControlField).value, fields: fields.slice(1) };
    return { kind: 'edited', record: edited, notes, trail };
  }
}

function requireSmall(edited: Fields, delivered: Fields): void {
  const size = sizeOf(edited);
  if (size > MOST_GROWTH && size > sizeOf(delivered) + MOST_GROWTH)
    throw new LimitExceeded('it makes the record too large');
}

function onlyIn(fields: Fields, others: Fields): string[] {
  const known = new Set(others);
  return fields
    .filter((field) => !known.has(field))
    .slice(0, MOST_FIELDS_SHOWN)
    .map((field) => describeField(field).slice(0, LONGEST_SHOWN).toWellFormed());
}
