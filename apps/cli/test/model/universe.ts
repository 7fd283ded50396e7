/* So few records that their ids collide all the time, and the files that deliver them. */
import fc from 'fast-check';

export const FUTURE = '20990101000000.0';
const TIMES = [undefined, '20010101000000.0', '20200101000000.0', FUTURE];

/** Titles are either equal or far apart. How near is near enough has tests of its own. */
const WORKS = [
  { title: 'Rivers of Europe', lccn: '2001000001' },
  { title: 'European waterways', lccn: '2001000001' },
  { title: 'Rivers of Europe', lccn: '2001000002' },
  { title: 'Rivers of Europe' },
  { title: 'Keeping bees', lccn: '2001000003' },
  {},
];

const TYPES = { bibliographic: 'a', holdings: 'x', authority: 'z' };

export interface Marc {
  readonly kind: keyof typeof TYPES;
  /** Its 001, 003 and 005. */
  readonly number: string;
  readonly agency?: string;
  readonly changed?: string;
  readonly title?: string;
  readonly lccn?: string;
  readonly note: string;
  readonly deletes?: boolean;
}

export interface Triple {
  readonly subject: string;
  readonly property: string;
  readonly value: string;
  readonly language: string;
}

export type Content = { readonly marc: readonly Marc[] } | { readonly rdf: readonly Triple[] };

/** Give a value several times to have it drawn more often. */
export function oneOf<const T>(...values: T[]): fc.Arbitrary<T> {
  return fc.nat(values.length - 1).map((index) => values[index]);
}

export const marcRecord: fc.Arbitrary<Marc> = fc
  .record({
    kind: oneOf('bibliographic', 'bibliographic', 'bibliographic', 'bibliographic', 'holdings', 'authority'),
    number: oneOf('1', '1', '2'),
    agency: oneOf(undefined, 'AA', 'BB'),
    changed: oneOf(...TIMES),
    work: oneOf(WORKS[0], WORKS[0], WORKS[0], ...WORKS),
    note: oneOf('First', 'Second'),
    deletes: oneOf(false, false, false, true),
  })
  .map(({ work, ...record }) => ({ ...record, ...work, ...(record.kind !== 'bibliographic' && { title: undefined }) }));

export const triple: fc.Arbitrary<Triple> = fc.record({
  subject: oneOf('https://example.org/a', 'https://example.org/b'),
  property: oneOf('https://example.org/label', 'https://example.org/note'),
  value: oneOf('one', 'two'),
  language: oneOf('', 'nl', 'fr'),
});

/** With these in a source, one or two absent records are less than a fifth of it. */
export const BYSTANDERS: readonly Marc[] = ['11', '12', '13', '14', '15', '16'].map((number) => ({
  kind: 'bibliographic',
  number,
  title: `Report ${number}`,
  note: 'First',
}));

/** Tags and values. A data field has only `$a`. */
export function fieldsOf({ number, agency, changed, lccn, title, note }: Marc): string[][] {
  const fields = [
    ['001', number],
    ['003', agency],
    ['005', changed],
    ['010', lccn],
    ['245', title],
    ['500', note],
  ];
  return fields.filter(([, value]) => value !== undefined);
}

export function leaderOf({ kind, deletes }: Marc): string {
  return `00000${deletes ? 'd' : 'n'}${TYPES[kind]}${kind === 'bibliographic' ? 'm' : ' '} a2200000   4500`;
}

export function lineOf({ subject, property, value, language }: Triple): string {
  return `<${subject}> <${property}> "${value}"${language && `@${language}`} .`;
}

/** MARCXML or N-Triples. */
export function bytesOf(content: Content): string {
  if ('rdf' in content) return content.rdf.map((one) => `${lineOf(one)}\n`).join('');
  const records = content.marc.map((record) => {
    const fields = fieldsOf(record).map(([tag, value]) =>
      tag < '010'
        ? `<controlfield tag="${tag}">${value}</controlfield>`
        : `<datafield tag="${tag}" ind1=" " ind2=" "><subfield code="a">${value}</subfield></datafield>`,
    );
    return `<record><leader>${leaderOf(record)}</leader>${fields.join('')}</record>\n`;
  });
  return `<collection xmlns="http://www.loc.gov/MARC21/slim">\n${records.join('')}</collection>\n`;
}
