import { controlValue, identityBy, idFieldNamed, type MarcRecord } from '@accession/records';
import type { Scratch } from '../queueing/scratch.ts';
import { namesIn } from './field-counts.ts';

export const ID_SCHEMA = 'CREATE TABLE id (record INTEGER, delivery INTEGER, field INTEGER, match TEXT, agency TEXT)';

const INSERT =
  'INSERT INTO id SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4 FROM json_each(?)';

// Two records with the same 001 are told apart where their 003s differ. One that comes again in another delivery is an update.
const COUNT = `
  SELECT field, sum(records), sum(different) FROM (
    SELECT field, count(*) AS records, max(1, count(DISTINCT agency)) AS different
    FROM id GROUP BY field, delivery, match
  ) GROUP BY field`;

export interface IdCandidate {
  /** As a profile's `id` names it. */
  readonly field: string;
  /** How many records have it. */
  readonly records: number;
  readonly missing: number;
  /** How many have the value of an earlier one in the same delivery. */
  readonly repeated: number;
  readonly serves: boolean;
  /** It is meant as a record's number everywhere, and not only unique in this file. */
  readonly isStandard: boolean;
}

/** The best first. A 035 with its agency ranks between the two lists. */
const BEFORE_AGENCIES = ['001', 'doi'];
const AFTER_AGENCIES = ['035$a', '010$a', '020$a', '022$a', '024$a'];
/** Where vendors and libraries put numbers of their own. */
const LOCAL = /^(?:009|0(?:1[56]|2[78]|37|9\d)\$a|856\$u|9\d\d\$a)$/;
const AGENCY = /^\s*\(([^()\p{C}]{1,40})\)/u;
const MOST_AGENCIES = 20;
const MOST_LOCAL = 20;

/** Finds the fields that every MARC record has, each with a value of its own. It compares values as loading does. */
export class IdSurvey {
  readonly #scratch: Scratch;
  readonly #agencies = new Set<string>();
  /** The local fields that may yet serve: those of the first record, less any that a later record lacks. */
  #local = new Set<string>();
  readonly #numbers = new Map<string, number>();
  readonly #widths = new Set<number>();
  #hasLeadingZero = false;
  #records = 0;
  #delivery = 0;

  constructor(scratch: Scratch) {
    this.#scratch = scratch;
  }

  get records(): number {
    return this.#records;
  }

  /** The length of the 001s, if they are numbers that zeros fill to one length. */
  get paddedTo(): number | undefined {
    const [width] = this.#widths;
    return this.#hasLeadingZero && this.#widths.size === 1 ? width : undefined;
  }

  beginDelivery(): void {
    this.#delivery += 1;
  }

  add(record: MarcRecord): void {
    const names = new Set(namesIn(record));
    if (++this.#records === 1)
      this.#local = new Set([...names].filter((name) => LOCAL.test(name)).slice(0, MOST_LOCAL));
    const standard = [...BEFORE_AGENCIES, ...AFTER_AGENCIES].filter((field) => field === 'doi' || names.has(field));
    for (const field of [...standard, ...this.#agencyFieldsIn(record)]) this.#note(record, field);
    for (const field of this.#local) if (!this.#note(record, field)) this.#local.delete(field);

    const number = controlValue(record, '001')?.trim() ?? '';
    if (this.#widths.size < 2) this.#widths.add(/^\d{1,100}$/.test(number) ? number.length : 0);
    this.#hasLeadingZero ||= /^0\d{1,99}$/.test(number);
  }

  takeBackTo(records: number): void {
    if (records < this.#records) this.#scratch.database.run('DELETE FROM id WHERE record > ?', records);
    this.#records = records;
  }

  /** The best first. A local field is named only if it serves, and 001 always. */
  candidates(): IdCandidate[] {
    if (this.#records === 0) return [];
    const rows = this.#scratch.database.all<[number, number, number]>(COUNT);
    return [...BEFORE_AGENCIES, ...this.#agencies, ...AFTER_AGENCIES, ...this.#local]
      .map((field) => {
        const [, records = 0, different = 0] = rows.find(([number]) => number === this.#numbers.get(field)) ?? [];
        const serves = different === this.#records;
        return {
          field,
          records,
          missing: this.#records - records,
          repeated: records - different,
          serves,
          isStandard: !this.#local.has(field),
        };
      })
      .filter(({ field, records, serves, isStandard }) => serves || field === '001' || (isStandard && records > 0));
  }

  /** Stores the record's value in this field, and tells whether it has one. */
  #note(record: MarcRecord, field: string): boolean {
    const identity = identityBy(record, [field]);
    if (!identity) return false;
    const number = this.#numbers.get(field) ?? this.#numbers.size;
    this.#numbers.set(field, number);
    this.#scratch.insert(INSERT, [this.#records, this.#delivery, number, identity.match, identity.agency ?? null]);
    return true;
  }

  /** The 035 fields of all agencies that have been met so far, since one agency has several spellings. */
  #agencyFieldsIn({ fields }: MarcRecord): Iterable<string> {
    const values = fields.flatMap((field) => (field.tag === '035' && 'subfields' in field ? field.subfields : []));
    for (const { code, value } of values) {
      const agency = code === 'a' ? AGENCY.exec(value)?.[1] : undefined;
      const field = agency && idFieldNamed(`035$a(${agency})`);
      if (field && this.#agencies.size < MOST_AGENCIES) this.#agencies.add(field);
    }
    return values.length > 0 ? this.#agencies : [];
  }
}
