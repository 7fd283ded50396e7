import { expect, test } from 'vitest';
import { matching, resolveRepeatedId, sourceMeant } from '../src/index.ts';
import { packed } from './samples.ts';

const from = (agency, ...lines) => packed('001 1', ...(agency ? [`003 ${agency}`] : []), ...lines);

test.each([
  ['', [''], ['1']],
  ['GPO', [''], ['1']],
  ['', ['GPO'], ['(GPO)1']],
  ['GPO', ['DLC'], []],
  ['OCOLC', ['OCoLC'], ['(OCoLC)1']],
  ['OCOLC', ['OCoLC', 'OCOLC'], ['(OCOLC)1']],
  ['GPO', ['DLC', 'GPO'], ['(GPO)1']],
  ['GPO', ['', 'GPO'], ['(GPO)1']],
  ['', ['', 'GPO'], ['1']],
  ['DLC', ['', 'GPO'], ['1']],
  ['', ['DLC', 'GPO'], ['(DLC)1', '(GPO)1']],
])('a record with the 003 "%s", among held ones with %j, may be %j', (agency, held, ids) => {
  const candidates = held.map((other) => from(other, '245 $aTides'));
  expect(matching(from(agency, '245 $aTides, revised'), candidates).map(({ id }) => id)).toEqual(ids);
});

test.each([
  ['LDR nam | 001 1', 'LDR cas | 001 1', true],
  ['LDR nx | 001 1', 'LDR dy | 001 1', true],
  ['LDR nam | 001 1', 'LDR nx | 001 1', false],
  ['LDR nam | 001 1', 'LDR nz | 001 1', false],
  ['LDR nam | 001 1', 'LDR nw | 001 1', false],
  ['LDR nam | 001 1', 'LDR nq | 001 1', false],
  ['LDR nx | 001 1', 'LDR nz | 001 1', false],
  ['035 $a(X)1 | 245 $aTides', '035 $a(X)1 | 245 $aThe tides', true],
  ['035 $a(X)1 | 020 $a9780306406157', '035 $a(X)2 | 020 $a9780306406157', false],
  ['024 $a10.1000/A$2doi | 245 $aTides', '024 $a10.1000/a$2doi | 245 $aThe tides', true],
  ['020 $a0-306-40615-2 | 245 $aTides', '020 $a9780306406157 | 245 $aThe tides', true],
  ['245 $aTides', '245 $aThe tides', false],
  ['245 $aTides', 'LDR dam | 245 $aTides', true],
])('whether "%s" and "%s" have one match key: %s', (a, b, expected) => {
  expect(packed(...a.split(' | ')).match === packed(...b.split(' | ')).match).toBe(expected);
});

/** What becomes of each record of one delivery: the id that it is loaded under, or why it is not. */
function settled(...records) {
  const items = records.map((record, index) => {
    return { kind: 'record', sequence: index + 1, position: { entry: null, number: index + 1 }, record, notes: [] };
  });
  let toLoad = [];
  for (const item of [...items]) {
    const result = resolveRepeatedId({ operation: 'UPSERT', allow: [], now: new Date() }, toLoad, item);
    for (const replaced of result.replaced) items[replaced.sequence - 1] = replaced;
    toLoad = result.toLoad;
  }
  return items.map((item) => item.record?.id ?? item.because ?? item.kind);
}

const TIDES = '245 $aTides';
test.each([
  ['the later counts, under the first id', [from('GPO', TIDES), from('', TIDES)], ['superseded', '(GPO)1']],
  ['two 003s are two records', [from('GPO', TIDES), from('DLC', TIDES)], ['(GPO)1', '(DLC)1']],
  ['one that could be either is rejected', ['A', 'B', ''].map((by) => from(by, TIDES)), ['(A)1', '(B)1', 'rejected']],
  ['another work is rejected', [from('', TIDES), from('', '245 $aChemistry')], ['1', 'rejected']],
  ['a stub is rejected', [from('', TIDES), from('')], ['1', 'rejected']],
  [
    'an older one is stale',
    ['20210110', '20210109'].map((day) => from('', `005 ${day}120000.0`, TIDES)),
    ['1', 'stale'],
  ],
])('in one delivery, %s', (_, records, expected) => expect(settled(...records)).toEqual(expected));

test.each([
  ['Ebsco', ['EBSCO'], 'EBSCO'],
  [' ebsco  host', ['Gale', 'EBSCOhost'], 'EBSCOhost'],
  ['ÅBO', ['Åbo'], 'Åbo'],
  ['Ebsco', ['EBSCO', 'Ebsco'], 'Ebsco'],
  ['ebsco-2', ['EBSCO', 'EBSCO 2'], 'ebsco-2'],
])('the source "%s", among %j, is "%s"', (name, known, meant) => expect(sourceMeant(name, known)).toBe(meant));
