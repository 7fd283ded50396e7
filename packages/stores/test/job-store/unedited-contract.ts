import { randomBytes } from 'node:crypto';
import { prune } from '@accession/history';
import { collect, temporaryFolder } from '@accession/testing';
import { describe, expect, test } from 'vitest';
import { addLoaded, addReady, aRow, claim, open } from './fixtures.ts';

const withheld = (text, keys) => ({ withheld: { text, fault: 'not in English', keys } });
const savingUnedited = (sequence, status, unedited, uneditedBefore?) =>
  aRow(sequence, status, { savesUnedited: true, unedited, uneditedBefore });

/** What every job store keeps of records as they were delivered. */
export function uneditedContract(place) {
  const openNew = async () => open(await place());

  describe('delivered records', () => {
    test('a commit keeps them for its source alone, and a later one replaces or forgets them', async () => {
      const store = await openNew();
      expect(await store.unedited.mayHold('vendor')).toBe(false);
      const [first, second] = [{ delivered: 'as it came' }, withheld('en français', { match: 'bi 2', oai: 'oai:2' })];
      const job = await addLoaded(store, [
        [savingUnedited(1, 'created', first), savingUnedited(2, 'skipped', second), aRow(3)],
      ]);
      expect(job.uneditedOnly).toBe(1);
      expect([await store.unedited.mayHold('vendor'), await store.unedited.mayHold('other')]).toEqual([true, false]);
      const unedited = (source) => store.unedited.get(source, ['id1', 'id2', 'id3']);
      expect(Object.fromEntries(await unedited('vendor'))).toEqual({ id1: first, id2: second });
      expect((await unedited('other')).size).toBe(0);
      const lookups = [
        { by: 'oai', key: 'oai:2' },
        { by: 'match', key: 'oai:2' },
        { by: 'match', key: 'bi 2' },
      ];
      expect(await store.unedited.findWithheld('vendor', lookups)).toEqual([['id2'], [], ['id2']]);
      expect(await collect(store.unedited.withheld('vendor'))).toEqual(['id2']);

      await addLoaded(store, [
        [savingUnedited(1, 'deleted', undefined, first), savingUnedited(2, 'created', first, second)],
      ]);
      expect(Object.fromEntries(await unedited('vendor'))).toEqual({ id2: first });
      expect(await store.unedited.findWithheld('vendor', lookups)).toEqual([[], [], []]);
      expect(await collect(store.unedited.withheld('vendor'))).toEqual([]);
    });

    test('a dry run keeps nothing, and a plan keeps nothing until the next holder commits it', async () => {
      const store = await openNew();
      const rows = [savingUnedited(1, 'skipped', withheld('new', { match: 'bi 1' }), { delivered: 'old' })];
      await addLoaded(store, [rows], { dryRun: true });
      const { id } = await addReady(store, 1);
      await store.ledger.plan({ ...(await claim(store, id, 'first')).turn, rows, step: 1 });
      expect((await store.unedited.get('vendor', ['id1'])).size).toBe(0);

      const { inDoubt } = await claim(store, id, 'second');
      expect(inDoubt.rows).toEqual(rows);
      await store.ledger.commit(inDoubt, { rows: inDoubt.rows });
      expect((await store.unedited.get('vendor', ['id1'])).get('id1')).toEqual(rows[0].unedited);
    });

    test('an importer that wakes with an old plan brings no forgotten record back', async () => {
      const store = await openNew();
      const { id } = await addReady(store, 1);
      const rows = [savingUnedited(1, 'created', { delivered: 'old' })];
      const frozen = { ...(await claim(store, id, 'frozen')).turn, rows, step: 1 };
      await store.ledger.plan(frozen);
      await store.ledger.commit((await claim(store, id, 'second')).inDoubt, { rows });
      await addLoaded(store, [[savingUnedited(1, 'deleted', undefined, rows[0].unedited)]]);
      await expect(store.ledger.commit(frozen, { rows })).rejects.toThrow(/taken over/);
      expect((await store.unedited.get('vendor', ['id1'])).size).toBe(0);
    });

    test("prune drops the ledger's copies, and leaves what is kept, also where that is large", async () => {
      const store = await openNew();
      const large = { delivered: randomBytes(5_000_000).toString('base64') };
      const original = { syntax: 'mrk', bytes: Buffer.from('rejected') };
      const rejected = { ...savingUnedited(2, 'rejected', withheld('rejected', { match: 'bi 2' })), original };
      const { id } = await addLoaded(store, [[savingUnedited(1, 'created', large), rejected]]);
      await store.ledger.endPart({ job: id, part: 'UPSERT', chunk: 1, holder: 'importer' });
      await prune(store, { before: new Date('2999-01-01'), scratch: temporaryFolder() });
      const rows = await collect(store.ledger.rows(id));
      expect(rows.map((row) => [row.unedited, row.original?.bytes.toString()])).toEqual([
        [undefined, undefined],
        [undefined, 'rejected'],
      ]);
      const unedited = await store.unedited.get('vendor', ['id1', 'id2']);
      expect([unedited.get('id1').delivered === large.delivered, unedited.get('id2')]).toEqual([
        true,
        rejected.unedited,
      ]);
    });
  });
}
