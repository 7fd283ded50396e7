/* Each action turns what a rule states into a function on a record's fields, or says which of its keys is wrong. */
import type { Field } from '@accession/records';
import type { FieldTest } from './conditions.ts';
import {
  changeEach,
  changeValues,
  controlText,
  type Fields,
  withFields,
  withoutPart,
  withSubfields,
  withValue,
} from './fields.ts';
import { LimitExceeded, MOST_GROWTH, type Pattern } from './pattern.ts';
import { hasCode, hasTag, isControlTag, LEADER, lengthOf, type Selector, valuesOf, withBlanks } from './selector.ts';

export type Edit = (fields: Fields) => Fields;

/** A rule that cannot be carried out as it stands. */
export class WrongRule extends Error {
  readonly key: string;

  constructor(key: string, expected: string) {
    super(`expected ${expected}`);
    this.key = key;
  }
}

/** The fields that a selector and a rule's `where` pick, and the part of each that is meant. */
export interface Choice extends Selector {
  picks: FieldTest;
}

export function choiceOf(selector: Selector, where: FieldTest | undefined): Choice {
  const { tag } = selector;
  return { ...selector, picks: (field) => hasTag(field, tag) && (where?.(field) ?? true) };
}

export function drop(choices: readonly Choice[]): Edit {
  if (!choices.every(isFieldOrSubfield)) throw new WrongRule('drop', 'tags or subfields');
  const edits = choices.map((choice) => onEach(choice, (field) => withoutPart(field, choice.part)));
  return (fields) => edits.reduce((left, edit) => edit(left), fields);
}

export function prefix(choice: Choice, text: string): Edit {
  if (!isText(choice)) throw new WrongRule('prefix', 'a subfield or a control field');
  if (text === '') throw new WrongRule('with', 'some text');
  const prefixed = (value: string): string => {
    const bare = value.trimStart();
    return bare === '' || bare.startsWith(text) ? value : text + bare;
  };
  return onEach(choice, (field) => changeValues(field, choice.part, prefixed));
}

export function replace(choice: Choice, pattern: Pattern, template: string): Edit {
  if (!isFieldOrSubfield(choice)) throw new WrongRule('replace', 'a tag or a subfield');
  const replaced = pattern.replacer(template);
  return onEach(choice, (field) => changeValues(field, choice.part, replaced));
}

export function set(choice: Choice, text: string, hasWhere: boolean): Edit {
  const { part, tag } = choice;
  const length = lengthOf(part);
  if (length === undefined) {
    if (!isOneText(choice)) throw new WrongRule('set', 'one subfield, a control field, positions or an indicator');
    if (text.trim() === '') throw new WrongRule('to', 'some text; drop removes a value');
    const value = controlText(tag, text);
    const edit = onEach(choice, (field) => withValue(field, part, value));
    return part.kind === 'field' && !hasWhere ? (fields) => withControlField(fields, tag, value) : edit;
  }
  if (text.length !== length || /[^ -~]/.test(text))
    throw new WrongRule('to', `${length === 1 ? 'one character' : `${length} characters`}, with _ for a blank`);
  return onEach(choice, (field) => withValue(field, part, withBlanks(text)));
}

export function add(field: Field): Edit {
  return (fields) => withFields(fields, [field]);
}

/** In the template, `{}` stands for the value. */
export function copy(from: Choice, to: Selector, template: string | undefined): Edit {
  if (/^\d.*X|^XXX$/.test(to.tag) && to.tag !== from.tag) throw new WrongRule('to', 'a tag with no X');
  if (isWholeDataField(from) && isWholeDataField(to)) {
    if (template !== undefined) throw new WrongRule('as', 'it only where "to" is a subfield or a control field');
    if (to.tag === from.tag) throw new WrongRule('to', 'another tag');
    if (/^[0X][0X]/.test(from.tag)) throw new WrongRule('to', `a subfield, since ${from.tag} includes control fields`);
    const copyOf = (field: Field): Field => ({ ...field, tag: to.tag });
    return (fields) => withFields(fields, fields.filter(from.picks).map(copyOf));
  }
  if (!isOneText(to)) throw new WrongRule('to', 'one subfield, or a control field');
  if (template?.includes('{}') === false) throw new WrongRule('as', 'some text with {} where the value goes');
  const textsOf = (field: Field): string[] => valuesOf(field, from.part).map((value) => filledIn(template, value));
  if (to.part.kind !== 'subfields') {
    return (fields) => {
      const [text] = fields.filter(from.picks).flatMap(textsOf);
      return text === undefined ? fields : withControlField(fields, to.tag, text);
    };
  }
  const { codes: code } = to.part;
  const subfieldsOf = (field: Field): { code: string; value: string }[] =>
    textsOf(field).map((value) => ({ code, value }));
  if (to.tag === from.tag) return onEach(from, (field) => withSubfields(field, subfieldsOf(field)));
  return (fields) => {
    const subfields = fields.filter(from.picks).flatMap(subfieldsOf);
    return withFields(
      fields,
      subfields.map((subfield) => ({ tag: to.tag, ind1: ' ', ind2: ' ', subfields: [subfield] })),
    );
  };
}

export function move(from: Choice, to: Selector, template: string | undefined): Edit {
  if (!isFieldOrSubfield(from)) throw new WrongRule('move', 'a tag or a subfield');
  const copied = copy(from, to, template);
  if (to.tag !== from.tag) {
    return (fields) => {
      const moved = new Set(fields.filter(from.picks));
      return changeEach(copied(fields), (field) => (moved.has(field) ? withoutPart(field, from.part) : field));
    };
  }
  if (from.part.kind !== 'subfields' || to.part.kind !== 'subfields' || hasCode(from.part, to.part.codes))
    throw new WrongRule('to', 'another tag or another subfield');
  // Within its field, a subfield keeps its place.
  const { codes: code } = to.part;
  return onEach(from, (field) => {
    if ('value' in field || !field.subfields.some((one) => hasCode(from.part, one.code))) return field;
    const subfields = field.subfields.map((one) =>
      hasCode(from.part, one.code) ? { code, value: filledIn(template, one.value) } : one,
    );
    return { ...field, subfields };
  });
}

function filledIn(template: string | undefined, value: string): string {
  const pieces = template?.split('{}') ?? ['', ''];
  if ((pieces.length - 2) * value.length > MOST_GROWTH) throw new LimitExceeded('it makes the record too large');
  return pieces.join(value);
}

function onEach({ picks }: Choice, change: (field: Field) => Field | undefined): Edit {
  return (fields) => changeEach(fields, (field) => (picks(field) ? change(field) : field));
}

function withControlField(fields: Fields, tag: string, value: string): Fields {
  if (!fields.some((field) => field.tag === tag)) return withFields(fields, [{ tag, value }]);
  return changeEach(fields, (field) => (field.tag === tag ? withValue(field, { kind: 'field' }, value) : field));
}

function isFieldOrSubfield({ tag, part }: Selector): boolean {
  return tag !== LEADER && (part.kind === 'field' || part.kind === 'subfields');
}

function isWholeDataField({ tag, part }: Selector): boolean {
  return part.kind === 'field' && !isControlTag(tag);
}

function isText(selector: Selector): boolean {
  return isFieldOrSubfield(selector) && !isWholeDataField(selector);
}

function isOneText(selector: Selector): boolean {
  const { tag, part } = selector;
  return isText(selector) && (part.kind === 'subfields' ? part.codes.length === 1 : !tag.includes('X'));
}
