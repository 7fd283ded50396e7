import { describe, expect, test } from 'vitest';
import { book, books, deletion, libraryWith, tale } from './library.ts';
import type { Site } from './site.ts';

const shelf = (...numbers: number[]) => numbers.map((number) => `shop.${number} Book ${number}`);
const die = () => Promise.reject(new Error('killed'));

/** The connection, with some of its methods replaced. */
const replacing = (methodsFor) => (connection) => {
  const methods = methodsFor(connection);
  return new Proxy(connection, { get: (target, name) => methods[name] ?? target[name]?.bind(target) });
};
const CRASHES = {
  'before the destination gets a batch': replacing(() => ({ send: die })),
  'after the destination has got a batch': replacing((real) => ({ send: (batch) => real.send(batch).then(die) })),
  'before a send is finished': replacing(() => ({ finish: die })),
  'after a send is finished': replacing((real) => ({ finish: async () => Promise.resolve(real.finish?.()).then(die) })),
};

/** What every kind of destination does. `layer` gives the settings of the job store. */
export function destinationContract(newSite: () => Promise<Site>, layer = async () => ({})) {
  const start = async () => {
    const site = await newSite();
    return { site, ...(await libraryWith(site, await layer())) };
  };

  test('it gets the newest version of each record, once, and each change has a receipt', async () => {
    const { load, send, held, receipts, jobs } = await start();
    const first = await load(books(6));
    await load([book(1, 'Größe & <Maß>'), deletion(6)]);
    await load([book(1, 'Of another source')], 'other');
    expect(await send()).toMatchObject({ stored: 6, created: 6, rejected: 0, unknown: 0, behind: 0, error: null });
    expect(await held()).toEqual(['other.1 Of another source', 'shop.1 Größe & <Maß>', ...shelf(2, 3, 4, 5)]);
    expect(await send()).toMatchObject({ stored: 0, behind: 0 });

    const second = await load([book(2, 'Changed'), deletion(3)]);
    expect(await send()).toMatchObject({ stored: 2, updated: 1, deleted: 1 });
    expect(await held()).toEqual([
      'other.1 Of another source',
      'shop.1 Größe & <Maß>',
      'shop.2 Changed',
      ...shelf(4, 5),
    ]);
    expect(await receipts(2)).toMatchObject([
      { destination: 'there', job: first.id, action: 'create', status: 'stored', remoteId: expect.any(String) },
      { destination: 'there', job: second.id, action: 'update', status: 'stored' },
    ]);
    expect([...(await jobs.receipts.ofJob(first.id)).values()]).toEqual([{ stored: 4, rejected: 0, unknown: 0 }]);

    await load([book(3)]);
    await send();
    expect(await held()).toContain('shop.3 Book 3');
  });

  test('a dry run changes nothing, a limit sends a part, and what it does not take is counted', async () => {
    const { site, load, send, held, receipts } = await start();
    const { record } = book('(authority)a', 'A name');
    const authority = { id: '(authority)a', record: { ...record, leader: '00000nz  a2200000n  4500' } };
    await load([...books(3), authority, { id: 'urn:x', format: 'rdf', record: '<urn:x> <urn:p> "o" .\n' }]);
    const [count, leftOut] = site.takesEveryKind ? [4, 1] : [3, 2];
    expect(await send({ dryRun: true })).toMatchObject({ created: count, leftOut });
    expect([await held(), await receipts(1)]).toEqual([[], []]);
    expect(await send({ limit: 2 })).toMatchObject({ stored: 2, behind: count - 2 });
    expect(await held()).toEqual(shelf(1, 2));
    expect(await send()).toMatchObject({ stored: count - 2, behind: 0, leftOut });
    expect(await held()).toHaveLength(count);
  });

  test('a change of sources or rules sends the difference, and more than a fifth goes only if allowed', async () => {
    const { load, send, held, configure } = await start();
    await load(books(5));
    await load(books(2), 'other');
    configure('sources: [Shop]');
    expect(await send()).toMatchObject({ created: 5 });
    configure('sources: all\nrules:\n  - {set: 245$a, to: Set, if: {001: 5}}\n  - {skip: no, if: {001: 4}}');
    expect(await send()).toMatchObject({ stored: 4, created: 2, updated: 1, deleted: 1, leftOut: 1 });
    const all = ['other.1 Book 1', 'other.2 Book 2', ...shelf(1, 2, 3), 'shop.5 Set'];
    expect(await held()).toEqual(all);

    configure('sources: [shop]');
    const error = expect.stringMatching(/^2 of its 6 records .* --allow deletions/);
    expect(await send()).toMatchObject({ stored: 0, behind: 4, error });
    expect(await held()).toEqual(all);
    expect(await send({ allowDeletions: true })).toMatchObject({ stored: 4, deleted: 2, error: null });
    expect(await held()).toEqual(shelf(1, 2, 3, 4, 5));
  });

  test('after being down for whole loads and a prune, it catches up', async () => {
    const { site, load, send, held, prune } = await start();
    await load(books(5));
    await send();
    await site.setDown(true);
    await load([book(1, 'Second'), deletion(2), book(6)]);
    await load([book(1, 'Third')]);
    expect(await send()).toMatchObject({ stored: 0, error: expect.any(String) });
    expect((await prune()).jobs).toHaveLength(3);
    await site.setDown(false);
    expect(await send()).toMatchObject({ stored: 3, unknown: 0, behind: 0, error: null });
    expect(await held()).toEqual(['shop.1 Third', ...shelf(3, 4, 5, 6)]);
  });

  test("a job's changes wait until it has ended, and hold up no other job's", async () => {
    const { load, begin, send, held } = await start();
    const end = await begin([book(1)]);
    await load([book(1)], 'other');
    await send();
    expect(await held()).toEqual(['other.1 Book 1']);
    await end();
    expect(await send()).toMatchObject({ stored: 1 });
    expect(await held()).toEqual(['other.1 Book 1', ...shelf(1)]);
  });

  test('under prefer, a title is there once, keeps its id, and goes with its last source', async () => {
    const { load, send, held, receipts, configure } = await start();
    const options = { allowDeletions: true };
    await load([tale(1, 'b'), tale(2, 'b')], 'b');
    await load([tale(1, 'a')], 'a');
    await send();
    configure('sources: all\nprefer: [A, b]');
    expect(await send({ ...options, dryRun: true })).toMatchObject({ stored: 1, deleted: 1, leftOut: 1 });
    expect(await send(options)).toMatchObject({ stored: 1, deleted: 1, leftOut: 1 });
    expect(await held()).toEqual(['a.1 Tale 1 copyA', 'b.2 Tale 2 copyB']);
    expect((await receipts(1, 'b')).at(-1)).toMatchObject({
      status: 'left out',
      reason: expect.stringContaining('a.1'),
    });

    const { id: job } = await load([tale(2, 'a')], 'a');
    expect(await send()).toMatchObject({ stored: 1, updated: 1 });
    expect(await held()).toEqual(['a.1 Tale 1 copyA', 'b.2 Tale 2 copyA']);
    expect(await receipts(2, 'a')).toMatchObject([{ job, action: 'update', status: 'stored' }]);

    configure('sources: all\nprefer: [b, a]');
    expect(await send()).toMatchObject({ stored: 2, updated: 2 });
    expect(await held()).toEqual(['a.1 Tale 1 copyB', 'b.2 Tale 2 copyB']);
    await load([deletion(1), deletion(2)], 'b');
    await load([deletion(2)], 'a');
    expect(await send(options)).toMatchObject({ stored: 2, updated: 1, deleted: 1 });
    expect(await held()).toEqual(['a.1 Tale 1 copyA']);
    expect((await receipts(1, 'b')).at(-1)).toMatchObject({ action: 'delete', status: 'left out' });
  });

  describe.each(Object.keys(CRASHES))('after a crash %s', (moment) => {
    test('a title under prefer is there once, with the best record that is left', async () => {
      const { load, send, held, configure } = await start();
      configure('sources: all\nprefer: [a, b]');
      await load([tale(1, 'b'), tale(2, 'b')], 'b');
      await send();
      await load([tale(1, 'a'), tale(2, 'a')], 'a');
      expect(await send({ alter: CRASHES[moment] })).toMatchObject({ error: 'killed' });
      await load([deletion(1)], 'a');
      await load([deletion(2)], 'b');
      expect(await send()).toMatchObject({ created: 0, deleted: 0, unknown: 0, behind: 0, error: null });
      expect(await held()).toEqual(['b.1 Tale 1 copyB', 'b.2 Tale 2 copyA']);
    });

    test('each record is there once, whatever has changed meanwhile', async () => {
      const { load, send, held, receipts } = await start();
      const options = { allowDeletions: true };
      await load(books(4));
      expect(await send({ alter: CRASHES[moment] })).toMatchObject({ error: 'killed' });
      await load([deletion(1), book(2, 'Changed')]);
      expect(await send(options)).toMatchObject({ unknown: 0, behind: 0, error: null });
      expect(await held()).toEqual(['shop.2 Changed', ...shelf(3, 4)]);

      await load([deletion(3), book(5)]);
      await send({ ...options, alter: CRASHES[moment] });
      await load([book(3)]);
      expect(await send(options)).toMatchObject({ unknown: 0, behind: 0, error: null });
      expect(await held()).toEqual(['shop.2 Changed', ...shelf(3, 4, 5)]);
      for (const id of [2, 3, 4, 5]) expect((await receipts(id)).at(-1)).toMatchObject({ status: 'stored' });
    });
  });
}
