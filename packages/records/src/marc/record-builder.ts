import type { Note } from '../note.ts';
import { statedId } from './identity.ts';
import type { Field, MarcRecord, Subfield } from './marc-record.ts';

/** Ends the reading of one record. It is caught where that began, and never leaves this package. */
export class BadRecord extends Error {
  readonly id: string | undefined;

  constructor(reason: string, id?: string) {
    super(reason);
    this.id = id;
  }
}

const TAG = /^[0-9A-Za-z]{3}$/;
/** Some national formats have codes such as "å", and MarcXchange allows whole words. */
const CODE = /^(?:[ -~]|(?=[\0-\uffff])\p{L}|\w{2,9})$/u;
const LEADER_LENGTH = 24;
/** Editors and pretty-printers put white space around it. */
const PADDED_LEADER = /^(?:\s*(?=\d{5}))?(.{24})\s*$/;
const SUSPECT = /[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]/;
/** Separators and escapes change the meaning of the text after them, so dropping one would garble it. */
const FORBIDDEN = /[\x1b\x1d-\x1f\ufffe\uffff]|\p{Surrogate}/u;
const STRAY_CONTROLS = /[\0-\x08\x0b\x0c\x0e-\x1a\x1c]/g;

/**
 * Every reader makes its records here, so all meet the same rules: a leader of 24 ASCII characters, tags of three
 * letters or digits, indicators of one character, and only characters that XML allows.
 */
export class RecordBuilder {
  #leader: string | undefined;
  readonly #fields: Field[] = [];
  readonly #repairs = new Set<string>();

  /** For the rejection of a record that was read in part. It is known once the control fields are past. */
  get id(): string | undefined {
    return this.#fields.some((field) => 'subfields' in field) ? statedId({ fields: this.#fields }) : undefined;
  }

  /** At most one, so that the summary counts repaired records. */
  get notes(): Note[] {
    return this.#repairs.size === 0 ? [] : [{ kind: 'repaired', text: [...this.#repairs].slice(0, 10).join('; ') }];
  }

  repaired(what: string): void {
    this.#repairs.add(what);
  }

  leader(text: string): void {
    if (this.#leader !== undefined) throw new BadRecord('it has two leaders: expected one for each record');
    const leader = text.length === LEADER_LENGTH ? text : PADDED_LEADER.exec(text)?.[1];
    if (leader === undefined) {
      throw new BadRecord(`the leader ${quoted(text)} has ${text.length} characters: expected ${LEADER_LENGTH}`);
    }
    this.#leader = leader.replace(/[\0-\x1a\xa0]/g, ' ');
    if (this.#leader !== leader) this.repaired('unprintable characters in the leader were read as blanks');
    if (/[^ -~]/.test(this.#leader)) throw new BadRecord(`the leader is ${quoted(text)}: expected only ASCII`);
  }

  controlField(tag: string, value: string): void {
    this.#fields.push({ tag: checkedTag(tag), value: SUSPECT.test(value) ? this.#cleaned(tag, value) : value });
  }

  /** An indicator that is missing is given as ''. */
  dataField(tag: string, ind1: string, ind2: string, subfields: readonly Subfield[]): void {
    this.#fields.push({
      tag: checkedTag(tag),
      ind1: this.#indicator(tag, ind1),
      ind2: this.#indicator(tag, ind2),
      subfields: subfields.every(isPlain) ? subfields : subfields.flatMap((one) => this.#subfield(tag, one)),
    });
  }

  finish(): MarcRecord {
    if (this.#leader === undefined) throw new BadRecord('it has no leader');
    if (this.#fields.length === 0) throw new BadRecord('it has no fields');
    return { leader: this.#leader, fields: this.#fields };
  }

  #indicator(tag: string, indicator: string): string {
    if (isAsciiCharacter(indicator)) return indicator;
    if (!/^[\0\xa0]?$/.test(indicator)) {
      throw new BadRecord(`field ${tag} has the indicator ${quoted(indicator)}: expected one ASCII character`);
    }
    this.repaired(`a missing indicator of field ${tag} was read as blank`);
    return ' ';
  }

  #subfield(tag: string, { code, value }: Subfield): Subfield[] {
    if (code === '' && value === '') {
      this.repaired(`a subfield with neither code nor text was dropped from field ${tag}`);
      return [];
    }
    if (!CODE.test(code)) {
      throw new BadRecord(`field ${tag} has the subfield code ${quoted(code)}: expected one letter or digit`);
    }
    return [{ code, value: this.#cleaned(tag, value) }];
  }

  #cleaned(tag: string, value: string): string {
    const forbidden = FORBIDDEN.exec(value);
    if (forbidden) {
      const name = forbidden[0].charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
      const before = quoted(value.slice(Math.max(forbidden.index - 20, 0), forbidden.index));
      throw new BadRecord(`field ${tag} holds U+${name} after ${before}, which is not allowed in text`);
    }
    const cleaned = value.replace(STRAY_CONTROLS, '');
    if (cleaned !== value) this.repaired(`control characters were dropped from field ${tag}`);
    return cleaned;
  }
}

function checkedTag(tag: string): string {
  if (TAG.test(tag)) return tag;
  throw new BadRecord(`a field has the tag ${quoted(tag)}: expected three digits or letters`);
}

function isAsciiCharacter(text: string): boolean {
  return text.length === 1 && text.charCodeAt(0) >= 0x20 && text.charCodeAt(0) < 0x7f;
}

function isPlain({ code, value }: Subfield): boolean {
  return isAsciiCharacter(code) && !SUSPECT.test(value);
}

/** A piece of a record, short and printable enough for a reason. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > 40 ? `${text.slice(0, 40)}…` : text);
}
