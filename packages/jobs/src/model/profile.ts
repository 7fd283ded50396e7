import type { MarcRecord, Note } from '@accession/records';

/** The profile that a job runs under. */
export interface StoredProfile {
  /** The name of the profile's file. */
  readonly name: string;
  readonly text: string;
  /** Profiles that treat records alike have the same digest. A profile that changes nothing about them has none. */
  readonly digest?: string | undefined;
  /**
   * What the profile's `files` say about the delivery's file names, if anything. It is part of the job's key, so the
   * same bytes under a name that means something else are no repeat.
   */
  readonly meaning?: string | undefined;
  /** The fields that records are known by, where those are not the usual ones. */
  readonly id?: readonly string[] | undefined;
  readonly complete?: boolean | undefined;
  readonly merge?: 'properties' | 'replace' | 'add' | undefined;
  /** Its rules and then its checks. */
  readonly steps: readonly { readonly line: number; readonly name: string }[];
}

/** What one step did to one record. Steps count from 0. */
export interface RuleExample {
  readonly step: number;
  readonly went: readonly string[];
  readonly came: readonly string[];
}

/** Which steps did something to a record. */
export interface RuleTrail {
  readonly steps: readonly number[];
  readonly examples: readonly RuleExample[];
}

/** What one step did in a dry run. */
export interface StepTally {
  readonly records: number;
  readonly examples: readonly ({ readonly id: string | null } & Omit<RuleExample, 'step'>)[];
}

export const EXAMPLES_OF_EACH_STEP = 3;

/** The tallies of a profile's steps, with the trails of these outcomes added. */
export function tallied(
  tallies: readonly StepTally[] | undefined,
  outcomes: readonly { readonly id: string | null; readonly trail?: RuleTrail | undefined }[],
): readonly StepTally[] | undefined {
  if (!outcomes.some(({ trail }) => trail)) return tallies;
  const sums = (tallies ?? []).map(({ records, examples }) => ({ records, examples: [...examples] }));
  for (const { id, trail } of outcomes) {
    for (const step of trail?.steps ?? []) {
      while (sums.length <= step) sums.push({ records: 0, examples: [] });
      const sum = sums[step] as (typeof sums)[number];
      sum.records += 1;
      const example = trail?.examples.find((one) => one.step === step);
      if (example && sum.examples.length < EXAMPLES_OF_EACH_STEP)
        sum.examples.push({ id, went: example.went, came: example.came });
    }
  }
  return sums;
}

/** What a profile makes of a record. */
export type Edited = { readonly trail?: RuleTrail | undefined } & (
  | { readonly kind: 'edited'; readonly record: MarcRecord; readonly notes: readonly Note[] }
  /** The reason is the fault, and the line of the profile that found it. */
  | { readonly kind: 'skipped' | 'rejected'; readonly fault: string; readonly reason: string }
);

export type Edit = (record: MarcRecord) => Edited;
