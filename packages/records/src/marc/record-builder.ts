import type { Note } from '../note.ts';
import { statedId } from './identity.ts';
import type { Field, MarcRecord, Subfield } from './marc-record.ts';
import { ENCODED_TWICE, withoutSierraBraces } from './text-faults.ts';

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
const CODE = /^(?:[!-~]|(?=[\0-\uffff])\p{L}|\w{2,9})$/u;
const LEADER_LENGTH = 24;
/** Editors and pretty-printers put white space around it. */
const PADDED_LEADER = /^(?:\s*(?=\d{5}))?(.{24})\s*$/;
/** UNIMARC's leader ends in blanks, which editors trim. */
const TRIMMED_LEADER = /^.{10}22.{8}450?$/;
const NOT_PLAIN = /[^ -z]/;
/** All that needs a closer look: controls, braces, and the first letters of text encoded twice. */
const SUSPECT = /[\0-\x08\x0b\x0c\x0e-\x1f{\xc2-\xed\ud800-\udfff\ufffe\uffff]/;
/** Separators and escapes change the meaning of the text after them, so dropping one would garble it. */
const FORBIDDEN = /[\x1b\x1d-\x1f\ufffe\uffff]|\p{Surrogate}/u;
const STRAY_CONTROLS = /[\0-\x08\x0b\x0c\x0e-\x1a\x1c]/g;

/**
 * Every reader makes its records here, so all meet the same rules: a leader of 24 ASCII characters, tags of three
 * letters or digits, indicators of one character, and only characters that XML allows.
 */
export class RecordBuilder {
  encoding: string | undefined;
  #leader: string | undefined;
  readonly #fields: Field[] = [];
  #notes: Map<Note['kind'], Set<string>> | undefined;

  /** For the rejection of a record that was read in part. It is known once the control fields are past. */
  get id(): string | undefined {
    return this.#fields.some((field) => 'subfields' in field) ? statedId({ fields: this.#fields }) : undefined;
  }

  /** At most one of each kind, so that the summary counts records. */
  get notes(): Note[] {
    if (this.#notes === undefined) return [];
    return Array.from(this.#notes, ([kind, texts]) => ({ kind, text: [...texts].slice(0, 10).join('; ') }));
  }

  note(kind: Note['kind'], text: string): void {
    this.#notes ??= new Map();
    this.#notes.set(kind, (this.#notes.get(kind) ?? new Set<string>()).add(text));
  }

  repaired(what: string): void {
    this.note('repaired', what);
  }

  leader(text: string): void {
    if (this.#leader !== undefined) throw new BadRecord('it has two leaders: expected one for each record');
    const isWhole = text.length === LEADER_LENGTH || TRIMMED_LEADER.test(text);
    const leader = isWhole ? text.padEnd(LEADER_LENGTH) : PADDED_LEADER.exec(text)?.[1];
    if (leader === undefined) {
      throw new BadRecord(`the leader ${quoted(text)} has ${text.length} characters: expected ${LEADER_LENGTH}`);
    }
    this.#leader = leader.replace(/[\0-\x1a\xa0]/g, ' ');
    if (this.#leader !== leader) this.repaired('unprintable characters in the leader were read as blanks');
    if (/[^ -~]/.test(this.#leader)) throw new BadRecord(`the leader is ${quoted(text)}: expected only ASCII`);
  }

  controlField(tag: string, value: string): void {
    this.#fields.push({ tag: checkedTag(tag), value: isSuspect(value) ? this.#cleaned(tag, value) : value });
  }

  /** An indicator that is missing is given as ''. */
  dataField(tag: string, ind1: string, ind2: string, subfields: readonly Subfield[]): void {
    this.#fields.push({
      tag: checkedTag(tag),
      ind1: this.#indicator(tag, ind1),
      ind2: this.#indicator(tag, ind2),
      subfields: subfields.every(isPlain) ? subfields : this.#subfields(tag, subfields),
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

  #subfields(tag: string, subfields: readonly Subfield[]): Subfield[] {
    const kept: Subfield[] = [];
    for (const subfield of subfields) {
      const { code, value } = /^\p{Cf}$/u.test(subfield.code) ? this.#withoutMark(tag, subfield) : subfield;
      if (code.trim() === '' && value.trim() === '') {
        this.repaired(`a subfield with neither code nor text was dropped from field ${tag}`);
      } else if (code === ' ') {
        this.repaired(`a subfield delimiter with no code was dropped from field ${tag}`);
        const last = kept.pop();
        const text = this.#text(tag, value);
        kept.push(last ? { code: last.code, value: `${last.value} ${text}` } : { code: 'a', value: text });
      } else if (CODE.test(code)) {
        if (code.length > 1) this.note('long-subfield-code', `MARCXML gets ${tag} $${code} as "$? ${code}=…"`);
        kept.push({ code, value: this.#text(tag, value) });
      } else throw new BadRecord(`field ${tag} has the subfield code ${quoted(code)}: expected one letter or digit`);
    }
    return kept;
  }

  #withoutMark(tag: string, { value }: Subfield): Subfield {
    this.repaired(`an invisible mark before a subfield code of field ${tag} was dropped`);
    const text = value.replace(/^\p{Cf}+/u, '');
    return { code: text.charAt(0), value: text.slice(1) };
  }

  #text(tag: string, value: string): string {
    const text = withoutSierraBraces(value);
    if (text !== value) this.repaired(`codes such as {u2019} in field ${tag} were read as characters`);
    const at = this.#notes?.has('encoded-twice') ? -1 : text.search(ENCODED_TWICE);
    if (at >= 0) {
      const around = quoted(text.slice(Math.max(at - 10, 0), at + 15).toWellFormed());
      this.note('encoded-twice', `field ${tag} has ${around}, which looks like UTF-8 that was encoded twice`);
    }
    return this.#cleaned(tag, text);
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
  // Nearly every tag is three digits, which is seen quicker than a pattern is run.
  const isNumber = tag.length === 3 && isDigitAt(tag, 0) && isDigitAt(tag, 1) && isDigitAt(tag, 2);
  if (isNumber || TAG.test(tag)) return tag;
  throw new BadRecord(`a field has the tag ${quoted(tag)}: expected three digits or letters`);
}

function isDigitAt(text: string, at: number): boolean {
  return text.charCodeAt(at) >= 0x30 && text.charCodeAt(at) <= 0x39;
}

function isAsciiCharacter(text: string): boolean {
  return text.length === 1 && text.charCodeAt(0) >= 0x20 && text.charCodeAt(0) < 0x7f;
}

/** A single range is much quicker to search for, and clears most text. */
function isSuspect(value: string): boolean {
  return NOT_PLAIN.test(value) && SUSPECT.test(value);
}

function isPlain({ code, value }: Subfield): boolean {
  return code.length === 1 && code.charCodeAt(0) > 0x20 && code.charCodeAt(0) < 0x7f && !isSuspect(value);
}

/** A piece of a record, short and printable enough for a reason. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > 40 ? `${text.slice(0, 40)}…` : text);
}
