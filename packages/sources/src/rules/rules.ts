import { about, listOf, oneOrMore, someText } from '@accession/config/yaml';
import type { Field } from '@accession/records';
import { z } from 'zod';
import { add, type Choice, choiceOf, copy, drop, type Edit, move, prefix, replace, set, WrongRule } from './actions.ts';
import { appliesWhen, RECORD_CONDITIONS, type RecordTest, WHERE } from './conditions.ts';
import { fieldIn } from './fields.ts';
import { PATTERN } from './pattern.ts';
import { SELECTOR, type Selector, selectorIn } from './selector.ts';

export type Rule = {
  /** Like "drop 9XX". */
  readonly name: string;
  readonly applies: RecordTest;
} & (
  | { readonly skips: string }
  | {
      readonly edit: Edit;
      /** What it adds depends on what is there, so several such rules can blow a record up. */
      readonly multiplies: boolean;
    }
);

const EXPECTED_TEXT = 'expected one line of text, in quotes if it begins with a sign';
const TEXT = z.string(EXPECTED_TEXT).regex(/^[^\p{Cc}\p{Cs}\ufffe\uffff]*$/u, EXPECTED_TEXT);

const STATED = z.strictObject(
  {
    skip: about(someText.optional(), 'Leaves the record out, for this reason.', 'not in English'),
    drop: about(oneOrMore(SELECTOR).optional(), 'Removes fields or subfields.', '9XX'),
    prefix: about(
      SELECTOR.optional(),
      'Puts the text of "with" before each value that does not begin with it.',
      '856$u',
    ),
    set: about(
      SELECTOR.optional(),
      'Sets a subfield, a control field, positions or an indicator to the text of "to".',
      '856$z',
    ),
    replace: about(SELECTOR.optional(), 'Replaces each match of "pattern" by the text of "with".', '245$h'),
    copy: about(SELECTOR.optional(), 'Copies fields or values to the place that "to" names.', '001'),
    move: about(SELECTOR.optional(), 'Moves fields or subfields to the place that "to" names.', '440'),
    add: about(TEXT.optional(), 'Adds a field, unless the record has it.', '949 __ $l online $t e-book'),
    with: about(TEXT.optional(), 'For prefix and replace: the text to put in.', '[online]'),
    pattern: about(PATTERN.optional(), 'For replace: the regular expression to look for.', '\\[electronic resource\\]'),
    to: about(TEXT.optional(), 'For set: the new value. For copy and move: the tag or subfield to write to.', '035$a'),
    as: about(TEXT.optional(), 'For copy and move: the text to write, with {} standing for the value.', '(GPO){}'),
    where: WHERE,
    ...RECORD_CONDITIONS,
  },
  'expected each rule to be keys with values',
);

type Stated = z.output<typeof STATED>;
type Key = keyof Stated;

/** Reads a rule's keys for its action. */
interface RuleKeys {
  readonly stated: Stated;
  /** Throws `WrongRule` if the rule lacks the key. */
  needed<Name extends Key>(key: Name): NonNullable<Stated[Name]>;
  /** The fields that the selector and the rule's `where` pick. */
  chosen(selector: Selector): Choice;
}

interface Action {
  /** The keys that may go with it, besides `if` and `unless`. */
  readonly keys: readonly Key[];
  readonly multiplies?: boolean;
  /** Only `skip` has none. */
  readonly edit?: (rule: RuleKeys) => Edit;
}

/** A new action needs its key in `STATED`, an entry here, and a function in `actions.ts`. */
const ACTIONS = {
  skip: { keys: [] },
  drop: { keys: ['where'], edit: ({ needed, chosen }) => drop(needed('drop').map(chosen)) },
  prefix: { keys: ['with', 'where'], edit: ({ needed, chosen }) => prefix(chosen(needed('prefix')), needed('with')) },
  set: {
    keys: ['to', 'where'],
    edit: ({ needed, chosen, stated }) => set(chosen(needed('set')), needed('to'), stated.where !== undefined),
  },
  replace: {
    keys: ['pattern', 'with', 'where'],
    multiplies: true,
    edit: ({ needed, chosen }) => replace(chosen(needed('replace')), needed('pattern'), needed('with')),
  },
  copy: {
    keys: ['to', 'as', 'where'],
    multiplies: true,
    edit: ({ needed, chosen, stated }) => copy(chosen(needed('copy')), targetIn(needed('to')), stated.as),
  },
  move: {
    keys: ['to', 'as', 'where'],
    multiplies: true,
    edit: ({ needed, chosen, stated }) => move(chosen(needed('move')), targetIn(needed('to')), stated.as),
  },
  add: { keys: [], edit: ({ needed }) => add(fieldToAdd(needed('add'))) },
} satisfies Partial<Record<Key, Action>>;

const RULE = STATED.transform((stated, context): Rule => {
  try {
    return ruleOf(stated);
  } catch (error) {
    if (!(error instanceof WrongRule)) throw error;
    context.addIssue({ code: 'custom', path: error.key ? [error.key] : [], message: error.message });
    return z.NEVER;
  }
});

export const RULES = about(listOf(RULE), 'How each MARC record is edited, in this order.', [{ drop: '9XX' }]);

function ruleOf(stated: Stated): Rule {
  const keys = Object.keys(stated) as Key[];
  const [action, second] = keys.filter((key): key is keyof typeof ACTIONS => key in ACTIONS);
  if (!action) throw new WrongRule('', `each rule to have one of ${Object.keys(ACTIONS).join(', ')}`);
  if (second) throw new WrongRule(second, 'a hyphen before it, since it is a rule of its own');
  const { keys: ownKeys, multiplies = false, edit }: Action = ACTIONS[action];
  const allowed: readonly Key[] = [action, ...ownKeys, 'if', 'unless'];
  const stray = keys.find((key) => !allowed.includes(key));
  if (stray) throw new WrongRule(action, `it to go with ${allowed.slice(1).join(', ')}, and not with "${stray}"`);

  const subjects = [stated[action] ?? []].flat().map((one) => (typeof one === 'string' ? one : one.text));
  const common = { name: `${action} ${subjects.join(', ')}`, applies: appliesWhen(stated) };
  if (edit) return { ...common, edit: edit(ruleKeysOf(action, stated)), multiplies };
  if (!stated.if && !stated.unless) throw new WrongRule('if', 'a condition, or every record would be skipped');
  return { ...common, skips: stated.skip ?? '' };
}

function ruleKeysOf(action: string, stated: Stated): RuleKeys {
  return {
    stated,
    needed(key) {
      if (stated[key] === undefined) throw new WrongRule(key, `it with "${action}"`);
      return stated[key];
    },
    chosen: (selector) => choiceOf(selector, stated.where),
  };
}

function targetIn(text: string): Selector {
  const selector = selectorIn(text);
  if (!selector) throw new WrongRule('to', 'a tag or a subfield');
  return selector;
}

function fieldToAdd(text: string): Field {
  const field = fieldIn(text);
  if (field) return field;
  throw new WrongRule(
    'add',
    'a tag, two indicators with _ for a blank, and subfields with a space on each side of the code',
  );
}
