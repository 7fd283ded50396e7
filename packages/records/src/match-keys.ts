import { identityOf } from './marc/identity.ts';
import { marcFromText } from './marc/marc-text.ts';
import type { Format } from './record.ts';

/** The values by which a delivered record finds a held one. The catalogue keeps them with the record. */
export interface MatchKeys {
  /** Every MARC record has one: see `MarcIdentity`. An RDF record is found by its id. */
  readonly match?: string;
  /** The identifier in the OAI-PMH header that it last came with. */
  readonly oai?: string;
  /** The address that a MARC record's IRI is under, if one was set when it was created. No record is looked up by it. */
  readonly base?: string;
}

/** The keys of a record that was stored without any, as all were in format 1. */
export function keysOfText(format: Format, text: string): MatchKeys {
  return format === 'marc' ? { match: identityOf(marcFromText(text)).match } : {};
}
