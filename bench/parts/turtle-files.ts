import { hash } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { readEntry } from '@accession/records';

/** A Turtle document that can be written many times, each time about other subjects. */
interface Sample {
  readonly text: string;
  readonly triples: number;
  /** The IRIs of its subjects, each up to its last `/` or `#`. */
  readonly namespaces: readonly string[];
}

const NAMESPACE = /<[^<>"\s]*[/#]/g;
const NAMES = 'Peeters Janssens Maes Jacobs Mertens Willems Claes Goossens Wouters Dubois Lefèvre Aerts'.split(' ');

/**
 * Writes the sample files again and again, each time under new IRIs, until there are at least `triples`. With no files
 * it makes up people and their offices. Gives the number of triples that it wrote.
 */
export async function writeTurtleFile(path: string, samplePaths: readonly string[], triples: number): Promise<number> {
  const texts = await Promise.all(samplePaths.map((each) => readFile(each, 'utf8')));
  const samples = await Promise.all((texts.length > 0 ? texts : [madeUp()]).map(sampleOf));
  const namespaces = new Set(samples.flatMap((sample) => sample.namespaces));
  let written = 0;

  function* copies(): Iterable<string> {
    for (let copy = 1; written < triples; copy++) {
      for (const sample of samples) {
        if (written >= triples) return;
        written += sample.triples;
        yield `${sample.text.replace(NAMESPACE, (start) => (namespaces.has(start) ? `${start}c${copy}/` : start))}\n`;
      }
    }
  }
  await writeFile(path, copies());
  return written;
}

async function sampleOf(text: string): Promise<Sample> {
  const options = { maxRecordBytes: 1 << 24, baseIri: 'urn:bench:', contexts: { files: {}, hosts: [] } };
  const subjects: string[] = [];
  for await (const parsed of readEntry(Readable.from([Buffer.from(text)]), options)) {
    if (parsed.kind === 'triples') subjects.push(...parsed.triples.map(({ subject }) => subject));
    else if ('reason' in parsed) throw new Error(`a sample cannot be read: ${parsed.reason}`);
  }
  if (subjects.length === 0) throw new Error('a sample holds no triples');
  return { text, triples: subjects.length, namespaces: subjects.flatMap((subject) => subject.match(NAMESPACE) ?? []) };
}

/** 10,000 triples about 1,500 subjects. The people have full IRIs, and their offices have prefixed names. */
function madeUp(): string {
  const uuid = (kind: string, number: number): string => hash('md5', `${kind} ${number}`);
  const date = (number: number): string => new Date(Date.UTC(1950, 0, number * 37)).toISOString().slice(0, 10);
  const person = (number: number): string => `
<https://data.example.org/id/people/${uuid('person', number)}> a <http://www.w3.org/ns/person#Person> ;
  <http://mu.semte.ch/vocabularies/core/uuid> "${uuid('person', number)}" ;
  <http://xmlns.com/foaf/0.1/familyName> "${NAMES[number % NAMES.length]}" ;
  <http://xmlns.com/foaf/0.1/name> "${NAMES[(number * 5) % NAMES.length]} ${NAMES[number % NAMES.length]}"@nl ;
  <https://data.example.org/ns/person#gender> <http://publications.europa.eu/resource/authority/human-sex/${number % 2 ? 'MALE' : 'FEMALE'}> ;
  <https://data.example.org/ns/person#birth> <https://data.example.org/id/births/${uuid('birth', number)}> .

<https://data.example.org/id/births/${uuid('birth', number)}> a <https://data.example.org/ns/person#Birth> ;
  <http://mu.semte.ch/vocabularies/core/uuid> "${uuid('birth', number)}" ;
  <https://data.example.org/ns/person#date> "${date(number)}"^^<http://www.w3.org/2001/XMLSchema#date> .

office:${uuid('office', number)} a ex:Office ;
  mu:uuid "${uuid('office', number)}" ;
  ex:heldBy <https://data.example.org/id/people/${uuid('person', number)}> ;
  ex:status <https://data.example.org/id/statuses/${uuid('status', number % 3)}> ;
  org:holds <https://data.example.org/id/posts/${uuid('post', number % 40)}> ;
  org:hasMembership <https://data.example.org/id/memberships/${uuid('membership', number)}> ;
  ex:policyArea "Finance"@en, "Financiën"@nl ;
  ex:rank ${number % 30} ;
  ex:start "${date(number + 100)}T00:00:00Z"^^xsd:dateTime ;
  ex:end "${date(number + 160)}T00:00:00Z"^^xsd:dateTime .
`;
  return `@prefix ex: <https://data.example.org/ns/office#> .
@prefix office: <https://data.example.org/id/offices/> .
@prefix mu: <http://mu.semte.ch/vocabularies/core/> .
@prefix org: <http://www.w3.org/ns/org#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
${Array.from({ length: 500 }, (_, number) => person(number)).join('')}`;
}
