import { identityBy, numberKeysOf, pack } from '@accession/records';
import { describe, expect, test } from 'vitest';
import { objectionTo, resolveRepeatedId, resolveSharedName } from '../src/index.ts';
import { marc } from './samples.ts';

const RULES = { operation: 'UPSERT', allow: [], now: new Date() };
const [A, B, C] = ['9780306406157', '9781111111113', '9780141439587'].map((isbn) => `020 $a${isbn}`);
const [TIDES, DOI] = ['245 $aTides', '024 $a10.1000/a$2doi'];
const form = (code) => `008 ${code.padStart(24)}`;

/** What the later of two records is to the earlier. Each is given as its lines, joined by " | ". */
function relation(earlier, later, id) {
  const [first, second] = [earlier, later].map((lines, index) => {
    const data = marc(...lines.split(' | '));
    const identity = identityBy(data, id);
    const packed = pack({ format: 'marc', id: identity.id, data });
    const record = { ...packed, match: identity.match, numbers: numberKeysOf(data, id) };
    return { kind: 'record', sequence: index + 1, position: { entry: null, number: index + 1 }, record, notes: [] };
  });
  const rules = { ...RULES, profile: { id } };
  const replaced =
    first.record.match === second.record.match
      ? resolveRepeatedId(rules, [first], second).replaced
      : resolveSharedName(rules, [first], second);
  return { skipped: 'same', rejected: 'rejected' }[replaced[0]?.kind] ?? 'other';
}

describe('a record is the same one when', () => {
  test.each([
    ['it gains a 035', `${A} | ${TIDES}`, `035 $a(V)1 | ${A} | ${TIDES}`],
    ['it gains a DOI', `${A} | ${TIDES}`, `${DOI} | ${A} | 245 $aThe tides`],
    ['it gains a 001', `035 $a(V)1 | ${TIDES}`, `001 9 | 035 $a(V)1 | ${TIDES}`],
    ['it gains a 001 that repeats its 035', `035 $a(V)9 | ${TIDES}`, `001 9 | 035 $a(V)9 | ${TIDES}`],
    ['its ISBNs change order', `${A} | ${B} | ${TIDES}`, `${B} | ${A} | ${TIDES} of the harbour`],
    ['its first ISBN is replaced', `${A} | ${B} | ${TIDES}`, `${C} | ${B} | ${TIDES}`],
    ['its 035s change order', `035 $a(V)1 | 035 $a(V)2 | ${TIDES}`, `035 $a(V)2 | 035 $a(V)1 | ${TIDES}, revised`],
    ['its OCLC number changes', `035 $a(OCoLC)1 | 035 $a(V)1 | ${TIDES}`, `035 $a(OCoLC)2 | 035 $a(V)1 | ${TIDES}`],
    ['holdings gain a 001', 'LDR nx | 035 $a(V)1 | 852 $bmain', 'LDR nx | 001 9 | 035 $a(V)1 | 852 $bmain$zAsk'],
  ])('%s, and the other way round', (_, a, b) => expect([relation(a, b), relation(b, a)]).toEqual(['same', 'same']));

  test('it names the other as its former number, unless it is a deletion', () => {
    const [old, survivor] = [`035 $a(OCoLC)1 | ${TIDES}`, `035 $a(OCoLC)2$z(OCoLC)1 | ${TIDES}`];
    const relations = [relation(old, survivor), relation(survivor, `LDR dam | ${old}`)];
    expect(relations).toEqual(['same', 'other']);
  });

  test.each([
    [['020$a'], `001 1 | ${A} | ${B} | ${TIDES}`, `001 2 | ${B} | ${A} | ${TIDES}`],
    [['035$a(OCoLC)', '020$a'], `${A} | ${TIDES}`, `035 $a(OCoLC)1 | ${A} | ${TIDES}`],
    [['001', 'doi'], `${DOI} | ${TIDES}`, `001 1 | ${DOI} | ${TIDES}`],
    [['020$a', '001'], `001 1 | ${TIDES}`, `001 1 | ${A} | ${TIDES}`],
  ])('a profile knows it by %j, and it has any of those', (id, a, b) => {
    expect([relation(a, b, id), relation(b, a, id)]).toEqual(['same', 'same']);
  });
});

test.each([
  ['have two 001s', `001 1 | ${A} | ${TIDES}`, `001 2 | ${A} | ${TIDES}`],
  ['have two titles', `${A} | ${B} | ${TIDES}$n1`, `${B} | ${A} | ${TIDES}$n2`],
  ['have two authors', `${A} | 100 $aAho, Ann | ${TIDES}`, `${B} | ${A} | 100 $aBerg, Bo | ${TIDES}`],
  ['have an own ISBN and title each', `${A} | ${C} | ${TIDES}`, `${B} | ${C} | ${TIDES} workbook`],
  ['are a book and its e-book', `${form(' ')} | ${A} | ${B} | ${TIDES}`, `${form('o')} | ${B} | ${A} | ${TIDES}`],
  ['have two 035s', `035 $a(V)1 | ${A} | ${TIDES}`, `035 $a(W)2 | ${A} | ${TIDES}`],
  ['have two DOIs', `${DOI} | ${A} | ${TIDES}`, `024 $a10.1000/b$2doi | ${A} | ${TIDES}`],
  ['have two LCCNs', `010 $a2019000001 | ${A} | ${TIDES}`, `010 $a2019000002 | ${B} | ${A} | ${TIDES}`],
  ["have two vendor's numbers", `035 $a(V)1 | 035 $a(OCoLC)5 | ${TIDES}`, `035 $a(V)2 | 035 $a(OCoLC)5 | ${TIDES}`],
  ['are of two kinds', `035 $a(V)1 | ${TIDES}`, 'LDR nx | 001 1 | 035 $a(V)1'],
])('records that share a number stay apart if they %s', (_, a, b) => {
  expect([relation(a, b), relation(b, a)]).toEqual(['other', 'other']);
});

test.each([
  ['another title under a shared 035', `035 $a(V)1 | ${TIDES}`, '035 $a(W)2 | 035 $a(V)1 | 245 $aChemistry'],
  ['another volume with the same ISBNs', `${A} | ${B} | ${TIDES}$n1`, `${A} | ${B} | ${TIDES}$n2`],
  ["an e-book under the book's ISBN", `${form(' ')} | ${A} | ${TIDES}`, `${form('o')} | ${A} | ${TIDES}`],
  ['holdings in another place', 'LDR nx | 035 $a(V)1 | 852 $bmain', 'LDR nx | 035 $a(V)1 | 852 $bannex'],
  ['holdings of another copy', 'LDR nx | 035 $a(V)1 | 852 $bmain$t1', 'LDR nx | 035 $a(V)1 | 852 $bmain$t2'],
  ['holdings of another book', 'LDR nx | 004 1 | 035 $a(V)1', 'LDR nx | 004 2 | 035 $a(V)1'],
])('with no 001, a record is rejected for %s', (_, a, b) => expect(relation(a, b)).toBe('rejected'));

test('one shared number does not outweigh another 035 and another title', () => {
  const work = (system, title) => marc('001 1', '010 $a2021000001', `035 $a(OCoLC)${system}`, `245 $a${title}`);
  expect(objectionTo(RULES, work(5, 'Tides'), work(6, 'Chemistry'))?.guard).toBe('conflicts');
  expect(objectionTo(RULES, work(5, 'Tides'), work(6, 'Tides of the harbour'))).toBeUndefined();
  expect(objectionTo(RULES, work(5, 'Tides'), work(5, 'Chemistry'))).toBeUndefined();
});
