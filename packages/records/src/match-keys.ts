import { numberKeysOf } from './marc/id-numbers.ts';
import { identityOf, number001In } from './marc/identity.ts';
import { marcFromText } from './marc/marc-text.ts';
import type { Format } from './record.ts';

/** The values by which a delivered record finds a held one. The catalogue keeps them with the record. */
export interface MatchKeys {
  /** Every MARC record has one: see `MarcIdentity`. An RDF record is found by its id. */
  readonly match?: string;
  /** The numbers by which it is found where its match key finds nothing: see `numbersToKeep`. */
  readonly numbers?: readonly string[];
  /** The identifier in the OAI-PMH header that it last came with. */
  readonly oai?: string;
  /** The address that a MARC record's IRI is under, if one was set when it was created. No record is looked up by it. */
  readonly base?: string;
}

/** If more of a source's records than this have a number, it identifies none of them, and a lookup finds nothing. */
export const MOST_SHARING = 10;
const BESIDE_001 = '+';

/** The keys of a record that was stored without any, as all were in format 1. */
export function keysOfText(format: Format, text: string): MatchKeys {
  if (format !== 'marc') return {};
  const record = marcFromText(text);
  const { match } = identityOf(record);
  return { match, numbers: numbersToKeep({ match, numbers: numberKeysOf(record) }) };
}

/**
 * Two records that are both known by a 001 never find each other by a number. So the numbers of such a record are kept
 * under a sign, and only a record with no 001 looks there.
 */
export function numbersToKeep({ match, numbers }: Pick<MatchKeys, 'match' | 'numbers'>): MatchKeys['numbers'] {
  return number001In(match) === undefined ? numbers : numbers?.map((number) => BESIDE_001 + number);
}

export function numbersToTry({ match, numbers = [] }: Pick<MatchKeys, 'match' | 'numbers'>): readonly string[] {
  return number001In(match) === undefined ? numbers.flatMap((number) => [number, BESIDE_001 + number]) : numbers;
}

/** Whether a record is found in the same ways under both. */
export function areSameKeys(a: MatchKeys | undefined, b: MatchKeys | undefined): boolean {
  return a?.match === b?.match && a?.oai === b?.oai && a?.numbers?.join() === b?.numbers?.join();
}
