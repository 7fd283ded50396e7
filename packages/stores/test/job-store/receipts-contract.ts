import { describe, expect, test } from 'vitest';
import { open } from './fixtures.ts';

const aReceipt = (id, more = {}) => ({
  ...{ id, kind: 'bibliographic', position: 1, job: 'one', action: 'create', status: 'stored' },
  ...{ at: '2026-01-01T00:00:00.000Z', isHeld: true, ...more },
});

/** What receipts do on every job store. */
export function receiptsContract(place) {
  describe('receipts', () => {
    test('each destination has a latest receipt for a record, and keeps the earlier ones', async () => {
      const settings = await place();
      const first = aReceipt('s.1');
      const second = aReceipt('s.1', { position: 5, job: 'two', status: 'rejected', reason: 'no\0 "good"' });
      const doubt = aReceipt('s.10', { status: 'unknown', token: 't', previous: aReceipt('s.10') });
      const gone = aReceipt('s.2', { action: 'delete', isHeld: false });
      const writer = (await open(settings)).receipts;
      await writer.write('a', { latest: [first, doubt, gone, aReceipt('s.3')] });
      await writer.write('a b', { latest: [first] });
      await writer.write('a', { latest: [second], earlier: [first], forget: ['s.3'] });

      const { receipts } = await open(settings);
      expect(await receipts.latest('a', ['s.1', 's.3'])).toEqual(new Map([['s.1', second]]));
      expect(await receipts.unknown('a')).toEqual([doubt]);
      expect(await receipts.rejected('a', '', 5)).toEqual([second]);
      expect(await receipts.rejected('a', 's.1', 5)).toEqual([]);
      const counts = ['stored', 'rejected', 'unknown', 'held'].map((which) => receipts.count('a', which));
      expect(await Promise.all(counts)).toEqual([1, 1, 1, 2]);
      const all = (await receipts.ofRecord('s.1')).map(({ destination, receipt }) => `${destination}:${receipt.job}`);
      expect(all.sort()).toEqual(['a b:one', 'a:one', 'a:two']);
      expect(Object.fromEntries(await receipts.ofJob('one'))).toEqual({
        a: { stored: 2, rejected: 0, unknown: 1 },
        'a b': { stored: 1, rejected: 0, unknown: 0 },
      });
    });

    test("a destination's notes are its own", async () => {
      const { receipts } = await open(await place());
      await receipts.setNotes('a', { 'any.$name': { list: [1] }, zero: 0, gone: 1 });
      await receipts.setNotes('a', { gone: undefined });
      expect(await receipts.notes('a', ['zero', 'gone', 'never'])).toEqual(new Map([['zero', 0]]));
      const notes = ['any.$name', 'zero', 'gone'].map((name) => receipts.note('a', name));
      expect(await Promise.all([...notes, receipts.note('b', 'zero')])).toEqual([
        { list: [1] },
        0,
        undefined,
        undefined,
      ]);
    });
  });
}
