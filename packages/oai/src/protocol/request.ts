type Argument = 'identifier' | 'metadataPrefix' | 'from' | 'until' | 'set' | 'resumptionToken';
type Verb = 'Identify' | 'ListMetadataFormats' | 'ListSets' | 'GetRecord' | 'ListIdentifiers' | 'ListRecords';
export type OaiRequest = { readonly verb: Verb } & Readonly<Partial<Record<Argument, string>>>;

/** One of the protocol's own errors, which are ordinary answers. */
export interface ProtocolError {
  readonly code:
    | 'badVerb'
    | 'badArgument'
    | 'badResumptionToken'
    | 'cannotDisseminateFormat'
    | 'idDoesNotExist'
    | 'noRecordsMatch'
    | 'noSetHierarchy';
  readonly reason: string;
}

interface Arguments {
  readonly required: readonly Argument[];
  readonly optional: readonly Argument[];
}

const DAY_SECONDS = 86_400;

const LIST: Arguments = { required: ['metadataPrefix'], optional: ['from', 'until', 'set', 'resumptionToken'] };
const VERBS: Readonly<Record<Verb, Arguments>> = {
  Identify: { required: [], optional: [] },
  ListMetadataFormats: { required: [], optional: ['identifier'] },
  ListSets: { required: [], optional: ['resumptionToken'] },
  GetRecord: { required: ['identifier', 'metadataPrefix'], optional: [] },
  ListIdentifiers: LIST,
  ListRecords: LIST,
};

export function parseRequest(parameters: URLSearchParams): OaiRequest | ProtocolError {
  const [verb = '', ...more] = parameters.getAll('verb');
  if (!Object.hasOwn(VERBS, verb) || more.length > 0) {
    return { code: 'badVerb', reason: `expected one verb, of ${Object.keys(VERBS).join(', ')}` };
  }
  const request = Object.fromEntries(parameters) as OaiRequest;
  const names = [...parameters.keys()].filter((name) => name !== 'verb');
  const reason = faultInNames(request.verb, names) ?? faultInValues(request);
  return reason ? { code: 'badArgument', reason } : request;
}

function faultInNames(verb: Verb, names: readonly string[]): string | undefined {
  const { required, optional } = VERBS[verb];
  const known: readonly string[] = [...required, ...optional];
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) return `${verb} takes no argument "${unknown}"`;
  const repeated = names.find((name, at) => names.indexOf(name) !== at);
  if (repeated) return `${repeated} is given more than once`;
  if (names.includes('resumptionToken'))
    return names.length > 1 ? 'resumptionToken goes with the verb only' : undefined;
  const missing = required.find((name) => !names.includes(name));
  return missing && `${verb} needs ${missing}`;
}

function faultInValues({ identifier, metadataPrefix, set, from, until }: OaiRequest): string | undefined {
  if (identifier === '') return 'identifier is empty';
  if (metadataPrefix !== undefined && !/^[\w.!~*'()-]+$/.test(metadataPrefix)) {
    return 'expected a metadataPrefix like marc21';
  }
  if (set !== undefined && !set.split(':').every((part) => /^[\w.!~*'()-]+$/.test(part))) {
    return 'expected a set as ListSets gives it in setSpec';
  }
  const wrong = [from, until].find((date) => date !== undefined && !spanOf(date));
  if (wrong !== undefined) return `"${wrong}" is no date: expected one like 2026-01-31 or 2026-01-31T12:00:00Z`;
  if (!from || !until) return undefined;
  if (from.length !== until.length) return 'from and until must both be days, or both be seconds';
  return from > until ? 'from is later than until' : undefined;
}

export function datestampOf(time: number): string {
  return new Date(time * 1000).toISOString().replace('.000', '');
}

/** The first and the last second of a day or a second, unless the text is neither. */
export function spanOf(text: string): { readonly first: number; readonly last: number } | undefined {
  if (!/^(?!0000)\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\dZ)?$/.test(text)) return undefined;
  const first = Date.parse(text) / 1000;
  // The parser takes 30 February for a day in March.
  if (Number.isNaN(first) || !datestampOf(first).startsWith(text)) return undefined;
  return { first, last: text.includes('T') ? first : first + DAY_SECONDS - 1 };
}
