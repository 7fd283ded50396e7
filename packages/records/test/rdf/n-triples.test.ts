import { hasTool } from '@accession/testing';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toTurtle } from '../../src/index.ts';
import { rapper, read, unlabelled } from './reading.ts';

const [A, C] = ['<urn:a> <urn:p> "a" .', '<urn:c> <urn:p> "c" .'];

test.each([
  ['no full stop', ' <urn:p> "b"'],
  ['a cut string', ' <urn:p> "b; (c'],
  ['a semicolon for a full stop', ' <urn:p> "b" ;'],
  ['only a subject', ''],
  ['a cut IRI', ' <urn:'],
  ['quotes that are not escaped', ' <urn:p> "a "b (c)" d" .'],
  ['an unknown escape', ' <urn:p> "C:\\x" .'],
  ['a line break in a string', ' <urn:p> "one\ntwo" .'],
  ['Latin-1', ' <urn:p> "caf\xe9" .'],
])('a line with %s marks its subject alone, and keeps its bytes', async (_, unparsed) => {
  const { triples, broken } = await read(Buffer.from(`${A}\n<urn:b>${unparsed}\n${C}\n`, 'latin1'));
  expect(broken).toBeUndefined();
  expect(triples).toEqual([
    { subject: '<urn:a>', predicate: '<urn:p>', object: '"a"' },
    expect.objectContaining({ subject: '<urn:b>', unparsed, flaw: expect.stringContaining('line 2') }),
    { subject: '<urn:c>', predicate: '<urn:p>', object: '"c"' },
  ]);
});

test('a bad line with no subject is a rejection of its own', async () => {
  const { lines, parsed } = await read(`Exported today\n${A}\n${C}`);
  expect(lines).toEqual([A, C]);
  expect(parsed.flatMap(({ original }) => original?.bytes.toString() ?? [])).toEqual(['Exported today']);
});

test.skipIf(!hasTool('rapper'))('lines give the triples that rapper finds, in whatever pieces', async () => {
  const text = String.raw`# a comment
<urn:s> <urn:p> "\t\"\\\u00E9\U0001F4DA é中"@fi .
<urn:s><urn:\u00E9>"1"^^<urn:t>.
_:a.b <urn:p> _:c . # another

_:c <urn:p> <urn:o#x> .`.replaceAll('\n', '\r\n');
  const { triples } = await read([...Buffer.from(text)].map((byte) => Buffer.of(byte)));
  expect(unlabelled(rapper(toTurtle(triples)))).toEqual(unlabelled(rapper(text, 'ntriples')));
  expect(triples[2].object).toBe(triples[3].subject);
});

const MANY = `_:x <urn:p> "a" .\n`.repeat(5000);

test.each([
  '@prefix u: <urn:> .\n_:x u:p "z" .',
  '_:x <urn:p> "y" ;\n  <urn:p> "z" .',
  '_:x\n  <urn:p> "z" .',
  '_:x <urn:q> """\n<urn:no> <urn:no> <urn:no> .\n""", "z" .',
  '<urn:g> {\n_:x <urn:p> "z"\n}',
])('Turtle after many lines is read as Turtle: %j', async (turtle) => {
  const { triples, parsed } = await read(MANY + turtle);
  expect(parsed.every(({ kind }) => kind === 'triples')).toBe(true);
  expect(new Set(triples.map(({ subject, flaw }) => flaw ?? subject)).size).toBe(1);
  expect(triples.at(-1).object).toBe('"z"');
});

test('an error in that Turtle has the line of the entry', async () => {
  expect((await read(`${MANY}@prefix u: <urn:> .\noops .`)).broken).toContain('line 5002');
});

test('any one byte changed in a line leaves the lines around it whole', async () => {
  const line = '<urn:b> <urn:p> "b"^^<urn:t> .';
  // A brace opens a graph of TriG, and a statement of Turtle can take two lines.
  const byte = fc.integer({ min: 0, max: 255 }).filter((code) => code !== 0x7b && code !== 0x0a);
  const property = fc.asyncProperty(fc.nat(line.length - 1), byte, fc.nat(100), async (at, code, cut) => {
    const input = Buffer.from(`${A}\n${A}\n${line}\n${C}\n`);
    input[2 * (A.length + 1) + at] = code;
    const { lines, broken } = await read([input.subarray(0, cut), input.subarray(cut)]);
    expect([broken, lines[0], lines.at(-1)]).toEqual([undefined, A, C]);
  });
  await fc.assert(property, { seed: 3, numRuns: 500 });
});

test.each([
  ['a space in their subjects', '<http://example.org/a book> <urn:p> "x" .\n'.repeat(30), 40],
  ['a space in their properties', '<urn:b> <http://example.org/a name> "x" .\n'.repeat(30), 40],
  ['prose', 'Exported today, for you\n'.repeat(30), 40],
  ['a space, and no other lines', '<http://example.org/a book> a <urn:T> .\n', 0],
])('an entry whose first lines hold %s is not ignored', async (_, start, count) => {
  const { lines, broken } = await read(start + `${A}\n`.repeat(count));
  expect(broken).toBeUndefined();
  expect(lines).not.toEqual([]);
  expect(lines.filter((line) => line === A)).toHaveLength(count);
});

const LIMIT = { maxRecordBytes: 100_000 };
const HUGE = 'a; (b), \\"'.repeat(40_000);
const inPieces = (text) => text.match(/.{1,30000}/gs);

test.each([
  ['first', '', `${A}\n${C}\n`, 1],
  ['in the middle', `${A}\n`, `${C}\n`, 2],
  ['last', `${A}\n${C}\n`, '', 3],
])('a line over the size limit that comes %s marks its subject alone', async (_, before, after, line) => {
  const text = `${before}<urn:b> <urn:p> "${HUGE}" <urn:g> .\n${after}`.trimEnd();
  const { triples, broken } = await read(inPieces(text), LIMIT);
  expect(broken).toBeUndefined();
  expect(triples.filter(({ flaw }) => !flaw).map(({ subject }) => subject)).toEqual(['<urn:a>', '<urn:c>']);
  expect(triples.filter(({ flaw }) => flaw)).toMatchObject([
    { subject: '<urn:b>', flaw: expect.stringContaining(`line ${line} is longer than MAX_RECORD_BYTES`) },
  ]);
});

test('such a line with no subject is a rejection of its own, and a comment is none', async () => {
  const { lines, parsed } = await read(inPieces(`${A}\n# ${HUGE}\n${HUGE}\n${C}\n`), LIMIT);
  expect(lines).toEqual([A, C]);
  expect(parsed.filter(({ kind }) => kind !== 'triples')).toMatchObject([{ kind: 'unreadable', place: { line: 3 } }]);
});

test('such a line with many statements is read as Turtle', async () => {
  expect((await read(inPieces(`${A}\n${`${C} `.repeat(20_000)}\n${A}`), LIMIT)).lines).toHaveLength(20_002);
});

test('Turtle that begins with a long value is still Turtle', async () => {
  const { triples } = await read(inPieces(`<urn:b> <urn:p> "${HUGE}" ;\n  <urn:q> "z" .\n`));
  expect(triples.map(({ subject, flaw }) => flaw ?? subject)).toEqual(['<urn:b>', '<urn:b>']);
});
