import { encodeItem } from '@accession/jobs';
import { pack } from '@accession/records';
import { expect, test } from 'vitest';
import { itemMessage, readItemMessage } from '../src/index.ts';

const JOB = { id: 'j1', operation: 'UPSERT', total: 2 };
const data = {
  leader: '00000nam a2200000 i 4500',
  fields: [{ tag: '245', ind1: '0', ind2: ' ', subfields: [{ code: 'a', value: 'é\n中' }] }],
};
const ITEM = {
  kind: 'record',
  sequence: 1,
  position: { entry: null, number: 1 },
  record: pack({ format: 'marc', id: '1', data }),
  notes: [],
};
const messageOf = (job, item, isOpenToOthers = false) =>
  itemMessage(job, item.sequence, encodeItem(item), isOpenToOthers);

test("a record travels unchanged in either shape, and Melinda's has it as data", () => {
  const [compact, forOthers] = [messageOf(JOB, ITEM), messageOf(JOB, ITEM, true)];
  expect([readItemMessage(JOB, compact), readItemMessage(JOB, forOthers)]).toEqual([ITEM, ITEM]);
  expect(JSON.parse(forOthers.body.toString()).data).toEqual(data);
});

test.each([
  ['plain text', { headers: {}, body: Buffer.from('hello') }],
  ['an item of another job', messageOf({ ...JOB, id: 'j2' }, ITEM)],
  ['an item beyond the total', messageOf(JOB, { ...ITEM, sequence: 3 })],
  ...['', 'null', '{}', JSON.stringify({ data }), '{"accession":{"sequence":1,"position":{"number":1}}}'].map(
    (body) => [`our headers on the body '${body.slice(0, 20)}'`, { ...messageOf(JOB, ITEM), body: Buffer.from(body) }],
  ),
])('%s is no item', (_, message) => {
  expect(readItemMessage(JOB, message)).toBeUndefined();
});
