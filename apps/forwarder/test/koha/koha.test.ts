import { eventually } from '@accession/testing';
import { describe, expect, test } from 'vitest';
import { book, books, deletion, libraryWith } from '../library.ts';
import { kohaSite } from './koha-site.ts';

const LEADER = 'LDR 00000nam a2200000 i 4500';
const ALLOW = { allowDeletions: true };
const refusal = (status, error, more = {}) => ({ status, body: { error, ...more } });

async function start(lines?: string, timeout?: string) {
  const site = await kohaSite(lines, timeout);
  const { koha } = site;
  const { records } = koha.biblios;
  return {
    ...(await libraryWith(site)),
    ...{ site, koha, records },
    writes: () => koha.requests.filter(({ method }) => method !== 'GET').map(({ method }) => method),
    tagged: (kohaId, pattern) => records.get(kohaId).filter((line) => pattern.test(line)),
    edit: (kohaId, change) => records.set(kohaId, change(records.get(kohaId))),
    failOnce(method, fault) {
      koha.fault = (request) => {
        if (request.method !== method) return undefined;
        koha.fault = undefined;
        return fault;
      };
    },
  };
}

const reasonOf = ({ troubles }) => troubles[0]?.reason;

describe('creating', () => {
  test("a record goes under its outgoing id, without other systems' ids, and also if Koha takes it for a twin", async () => {
    const { load, send, records, receipts } = await start();
    await load([book(1, 'Twin', '035 __$a(accession)elsewhere.7', '999 __$c55'), book(2, 'Twin')]);
    expect(await send()).toMatchObject({ created: 2 });
    expect(records.get(1)).toEqual([
      ...[LEADER, '001 shop.1', '003 accession', '035 __$a(accession)shop.1', '035 __$a1', '245 00$aTwin'],
      '999 __$c1$d1',
    ]);
    expect(await receipts(2)).toMatchObject([{ status: 'stored', remoteId: '2' }]);
  });

  test.each([
    ['a 500', { reply: refusal(500, 'Something went wrong') }],
    ['record_creation_failed', { reply: refusal(400, 'Error', { error_code: 'record_creation_failed' }) }],
    ['a gateway that gives up', { reply: { status: 504 } }],
    ['a broken connection and a late commit', { reply: 'cut', delayMs: 300 }],
  ])('a create that is stored after %s is found, and not sent again', async (_, fault) => {
    const { load, send, held, writes, failOnce, receipts } = await start();
    await load(books(2));
    failOnce('POST', { ...fault, commits: true });
    expect(await send()).toMatchObject({ created: 2, unknown: 0 });
    expect([await held(), writes()]).toEqual([
      ['shop.1 Book 1', 'shop.2 Book 2'],
      ['POST', 'POST'],
    ]);
    expect(await receipts(1)).toMatchObject([{ remoteId: '1' }]);
  });

  test('a create that was lost is sent again only when Koha has had its time', async () => {
    const { load, send, held, koha, failOnce } = await start(undefined, '1s');
    await load(books(1));
    failOnce('POST', { reply: 'cut' });
    await send();
    await send();
    const [first, second] = koha.requests.filter(({ method }) => method === 'POST');
    expect(second.at - first.at).toBeGreaterThanOrEqual(1000);
    expect(await held()).toEqual(['shop.1 Book 1']);
  });

  test('while Koha cannot be asked, a create in doubt is unknown and is not sent again', async () => {
    const { load, send, koha, writes, receipts, records } = await start();
    await load(books(1));
    koha.fault = ({ method, query }) =>
      method === 'POST'
        ? { reply: 'cut', commits: true }
        : query.has('q')
          ? { reply: refusal(503, 'Away') }
          : undefined;
    for (const _ of [1, 2]) expect(await send()).toMatchObject({ stored: 0, unknown: 1, behind: 1 });
    expect(await receipts(1)).toMatchObject([{ status: 'unknown' }]);
    koha.fault = undefined;
    expect(await send()).toMatchObject({ created: 1, unknown: 0 });
    expect([records.size, writes().filter((method) => method === 'POST')]).toEqual([1, ['POST']]);
  });

  test('a record that Koha always fails on costs one record, and is tried again when it changes or with --retry', async () => {
    const { load, send, koha, held } = await start();
    await load([book(1, 'Bad'), book(2, 'Bad'), book(3)]);
    koha.fault = ({ method, body }) =>
      method === 'POST' && body.includes('Bad') ? { reply: refusal(500, 'No') } : undefined;
    expect(await send()).toMatchObject({
      stored: 1,
      rejected: 2,
      troubles: [{ reason: 'Koha answered 500, "No"' }, {}],
    });
    koha.fault = undefined;
    expect(await send()).toMatchObject({ stored: 0, rejected: 0, allRejected: 2 });
    await load([book(1)]);
    expect(await send()).toMatchObject({ stored: 1 });
    expect(await send({ retry: true })).toMatchObject({ stored: 1, allRejected: 0 });
    expect(await held()).toEqual(['shop.1 Book 1', 'shop.2 Bad', 'shop.3 Book 3']);
  });
});

describe('knowing which records are ours', () => {
  test.each([true, false])(
    'a first send finds our 035s, over several pages (with ids in 999: %s)',
    async (writesIds) => {
      const { load, send, koha, writes, held } = await start();
      koha.biblios.writesIds = writesIds;
      for (let count = 0; count < 110; count++) koha.biblios.add([LEADER, '035 __$a(accession)shop.10', '942 __$n1']);
      koha.biblios.add([LEADER, '001 shop.1', '035 __$a(accession)shop.1', '245 00$aOld']);
      await load(books(2));
      expect(await send()).toMatchObject({ updated: 1, created: 1 });
      expect([await held(), writes()]).toEqual([
        ['shop.1 Book 1', 'shop.2 Book 2'],
        ['PUT', 'POST'],
      ]);
    },
  );

  test("one of the library's records that is not well-formed XML holds up nothing", async () => {
    const { load, send, koha } = await start();
    koha.biblios.add([LEADER, '245 00$aAn escape \x1b in the title']);
    await load(books(1));
    expect(await send()).toMatchObject({ created: 1, error: null });
  });

  test('after our store is restored from a backup, what it has forgotten is not made twice', async () => {
    const { site, load, send, held } = await start();
    const backup = await libraryWith(site);
    await Promise.all([load(books(1)), backup.load(books(1))]);
    await send();
    await backup.send();
    await load([book(2)]);
    await send();
    await backup.load([book(2, 'Again')]);
    expect(await backup.send()).toMatchObject({ updated: 1 });
    expect(await held()).toEqual(['shop.1 Book 1', 'shop.2 Again']);
  });

  test('after Koha is restored, a record that has got the id is left alone, and --retry makes what is missing', async () => {
    const { load, send, koha, records, held } = await start('deletes: delete');
    await load(books(3));
    await send();
    records.clear();
    koha.biblios.lastId = 0;
    const theirs = [1, 2].map((number) => records.get(koha.biblios.add([LEADER, `245 00$aTheirs ${number}`])));
    await load([book(1, 'Changed'), deletion(2)]);
    const result = await send(ALLOW);
    expect([result.rejected, reasonOf(result)]).toEqual([2, expect.stringContaining('does not carry its 035')]);
    await send({ ...ALLOW, retry: true });
    expect([records.get(1), records.get(2)]).toEqual(theirs);
    expect(await held()).toEqual(['shop.1 Changed', 'shop.3 Book 3']);
  });

  test('our record that has lost its 035 is neither changed nor made again', async () => {
    const { load, send, edit, writes } = await start();
    await load(books(1));
    await send();
    edit(1, (lines) => lines.filter((line) => !line.includes('(accession)')));
    await load([book(1, 'Changed')]);
    expect(reasonOf(await send({ retry: true }))).toContain('add 035 $a (accession)shop.1 there');
    expect(writes()).toEqual(['POST']);
  });

  test('a record that staff have deleted is made again only with --retry', async () => {
    const { load, send, records, held } = await start();
    await load(books(2));
    await send();
    records.delete(1);
    for (const title of ['Changed', 'Changed again']) {
      await load([book(1, title)]);
      expect(reasonOf(await send())).toBe('its record 1 has been deleted in Koha; --retry makes it again');
    }
    expect(await send({ retry: true })).toMatchObject({ stored: 1, created: 1 });
    expect(await held()).toEqual(['shop.1 Changed again', 'shop.2 Book 2']);
  });
});

describe('updating and deleting', () => {
  test('the protected fields that we did not send stay, and so does 942', async () => {
    const { load, send, edit, tagged } = await start('deletes: leave\nprotect: ["590", 69X, 9XX]');
    await load([book(1, 'First', '590 __$aVendor', '690 __$aOld subject', '942 __$cEBOOK', '949 __$aOld')]);
    await send();
    const staff = ['500 __$aNot protected', '590 __$aGift', '991 __$aLocal'];
    edit(1, (lines) => [...lines.map((line) => line.replace('EBOOK', 'BOOK')), ...staff]);
    await load([book(1, 'Second', '590 __$aGift', '942 __$cEBOOK', '949 __$aNew')]);
    await send();
    const expected = ['590 __$aGift', '942 __$cBOOK', '949 __$aNew', '991 __$aLocal', '999 __$c1$d1'];
    expect(tagged(1, /^[5-9]/)).toEqual(expected);
    await load([book(1, 'Third')]);
    await send();
    expect(tagged(1, /^[5-9]/)).toEqual(expected.filter((line) => !line.startsWith('949')));
  });

  test('an update that Koha carries out late does not undo a newer one', async () => {
    const { load, send, held, failOnce, koha } = await start(undefined, '1s');
    await load(books(1));
    await send();
    await load([book(1, 'Late')]);
    failOnce('PUT', { reply: 'cut', commits: true, delayMs: 500 });
    await send();
    await load([book(1, 'Newest')]);
    await send();
    await eventually(() => koha.atOnce() === 0);
    expect(await held()).toEqual(['shop.1 Newest']);
  });

  test('local fields are protected where the file names none', async () => {
    const { load, send, edit, tagged } = await start();
    await load(books(1));
    await send();
    edit(1, (lines) => [...lines, '090 __$aShelf', '599 __$aNote']);
    await load([book(1, 'Second')]);
    await send();
    expect(tagged(1, /^(09|245|59)/)).toEqual(['090 __$aShelf', '245 00$aSecond', '599 __$aNote']);
  });

  test('suppress sets 942 $n, and we clear only what we set', async () => {
    const { load, send, edit, tagged, writes } = await start();
    await load(books(3));
    await send();
    edit(2, (lines) => [...lines, '942 __$cBOOK$n0']);
    edit(3, (lines) => [...lines, '942 __$n1']);
    const settings = () => [1, 2, 3].map((kohaId) => tagged(kohaId, /^942/).join());
    await load([1, 2, 3].map(deletion));
    expect(await send()).toMatchObject({ stored: 0, error: expect.stringContaining('would be suppressed') });
    await send(ALLOW);
    expect(settings()).toEqual(['942 __$n1', '942 __$cBOOK$n1', '942 __$n1']);
    await load(books(3));
    await send();
    expect(settings()).toEqual(['', '942 __$cBOOK$n0', '942 __$n1']);
    expect(writes().slice(3)).toEqual(Array(5).fill('PUT'));
  });

  test('leave asks nothing of Koha, and needs no consent', async () => {
    const { load, send, held, writes } = await start('deletes: leave');
    await load(books(1));
    await send();
    await load([deletion(1)]);
    expect(await send()).toMatchObject({ deleted: 1, deletedAs: 'left in place' });
    expect([await held(), writes()]).toEqual([['shop.1 Book 1'], ['POST']]);
  });

  test("a locked record and one with items are rejected in Koha's words, and an error after the commit is no failure", async () => {
    const { load, send, koha, held, failOnce } = await start('deletes: delete');
    await load(books(3));
    await send();
    koha.biblios.locked.add(1);
    koha.biblios.withItems.add(2);
    await load([book(3, 'Changed'), book(1, 'Changed'), deletion(2)]);
    failOnce('PUT', { reply: refusal(500, 'No index'), commits: true });
    const { stored, troubles } = await send(ALLOW);
    expect([stored, ...troubles.map(({ reason }) => reason)]).toEqual([
      1,
      expect.stringContaining('items attached'),
      expect.stringContaining('locked'),
    ]);
    expect(await held()).toEqual(['shop.1 Book 1', 'shop.2 Book 2', 'shop.3 Changed']);
  });
});

describe('adopting', () => {
  const theirs = (title, ...lines) => [
    LEADER,
    '001 77',
    '003 LIB',
    '035 __$a(OCoLC)ocm00000123',
    `245 00$a${title}`,
    ...lines,
  ];
  const ours = (id, title = 'Cats') => book(id, title, '035 __$a(OCoLC)123', '520 __$aOurs');

  test('a record keeps its 001 and 003, belongs to one of ours, and is at most suppressed', async () => {
    const { load, send, koha, tagged, records, writes } = await start('deletes: delete\nadopt: 035$a');
    koha.biblios.add(theirs('Cats', '590 __$aGift'));
    await load([ours(1)]);
    await load([ours(1)], 'other');
    expect(await send({ dryRun: true })).toMatchObject({ created: 1, updated: 1 });
    expect(writes()).toEqual([]);
    expect(await send()).toMatchObject({ created: 1, updated: 1 });
    expect(tagged(1, /^(00|5|035.*accession)/)).toEqual([
      '001 77',
      '003 LIB',
      '035 __$a(accession)shop.1',
      '520 __$aOurs',
      '590 __$aGift',
    ]);
    await load([deletion(1)]);
    await load([deletion(1)], 'other');
    await send(ALLOW);
    expect([[...records.keys()], tagged(1, /^942/)]).toEqual([[1], ['942 __$n1']]);
  });

  test('an undo puts back its text from before, with what the library has added since', async () => {
    const { load, send, koha, records, undoWith, edit, held } = await start('deletes: suppress\nadopt: 035$a');
    koha.biblios.add(theirs('Cats', '500 __$aTheirs'));
    await load([book(1, 'Cats', '035 __$a(OCoLC)123', '942 __$cEBOOK', '949 __$aOurs')]);
    await send();
    edit(1, (lines) => [...lines, '590 __$aAdded since']);
    await undoWith([deletion(1)]);
    await send(ALLOW);
    expect(records.get(1)).toEqual(theirs('Cats', '500 __$aTheirs', '590 __$aAdded since', '999 __$c1$d1'));
    await load([ours(1)]);
    await send();
    expect([records.size, await held()]).toEqual([1, ['shop.1 Cats']]);
  });

  test('an undo puts back its text also where it had been suppressed', async () => {
    const { load, send, koha, records, undoWith, configure } = await start('deletes: suppress\nadopt: 035$a');
    const before = records.get(koha.biblios.add(theirs('Cats')));
    await load([ours(1)]);
    await send();
    configure('sources: all\nrules: [{skip: not wanted, if: {001: 1}}]');
    await send(ALLOW);
    await undoWith([deletion(1)]);
    expect(await send()).toMatchObject({ error: null });
    expect([...records.values()]).toEqual([before]);
  });

  test('a record that has lost its 035 is neither adopted again nor doubled, and keeps its text from before', async () => {
    const { load, send, koha, records, undoWith, edit, writes } = await start('deletes: suppress\nadopt: 035$a');
    const before = records.get(koha.biblios.add(theirs('Cats')));
    await load([ours(1)]);
    await send();
    const adopted = records.get(1);
    edit(1, (lines) => lines.filter((line) => !line.startsWith('035')));
    expect(reasonOf(await send({ retry: true }))).toContain('add 035 $a (accession)shop.1 there');
    expect(writes()).toEqual(['PUT']);
    records.set(1, adopted);
    await undoWith([deletion(1)]);
    await send(ALLOW);
    expect([...records.values()]).toEqual([before]);
  });

  test('--retry adopts a record again after Koha was restored to before the adoption', async () => {
    const { load, send, koha, records, held } = await start('deletes: suppress\nadopt: 035$a');
    const before = records.get(koha.biblios.add(theirs('Cats')));
    await load([ours(1)]);
    await send();
    records.set(1, before);
    await send({ retry: true });
    expect([records.size, await held()]).toEqual([1, ['shop.1 Cats']]);
  });

  test('an ambiguous match and another work are rejected, and Koha is left alone', async () => {
    const { load, send, koha, writes, records } = await start('deletes: suppress\nadopt: 035$a(OCoLC)');
    for (const title of ['Cats', 'Steam engines']) koha.biblios.add(theirs(title));
    await load([ours(1)]);
    expect(reasonOf(await send())).toContain("it matches Koha's records 1, 2");
    records.delete(1);
    expect(reasonOf(await send({ retry: true }))).toContain("matches Koha's record 2, which is another work");
    expect(writes()).toEqual([]);
  });

  test("by 001, the vendor's number counts, also for a record that the library has loaded since the last send", async () => {
    const { load, send, koha } = await start('deletes: suppress\nadopt: 001');
    await send();
    koha.biblios.add(theirs('Cats'));
    await load([book(77, 'Cats')]);
    expect(await send()).toMatchObject({ updated: 1, created: 0 });
  });

  test('the text from before survives an adoption whose answer was lost', async () => {
    const { load, send, koha, records, undoWith, failOnce } = await start('deletes: suppress\nadopt: 035$a');
    const before = records.get(koha.biblios.add(theirs('Cats')));
    await load([ours(1)]);
    failOnce('PUT', { reply: 'cut', commits: true });
    expect(await send()).toMatchObject({ unknown: 1 });
    await send();
    await undoWith([deletion(1)]);
    await send(ALLOW);
    expect([...records.values()]).toEqual([before]);
  });
});

describe('requests', () => {
  test('go one at a time, and no faster than perSecond', async () => {
    const { load, send, koha } = await start('deletes: leave\nperSecond: 20');
    await load(books(4));
    const began = performance.now();
    await send();
    expect(performance.now() - began).toBeGreaterThanOrEqual((koha.requests.length - 1) * 50);
    expect(koha.mostAtOnce()).toBe(1);
  });

  test('get a new token when the old one has expired', async () => {
    const { load, send, koha, held } = await start('deletes: leave\nclientId: accession');
    await load(books(2));
    koha.fault = ({ method }) => void (method === 'POST' && koha.expireTokens());
    expect(await send()).toMatchObject({ stored: 2 });
    expect(await held()).toHaveLength(2);
  });

  test('a wrong password or a missing permission stops the send, rejects nothing, and shows no secret', async () => {
    const { load, send, koha, write, failOnce } = await start();
    await load(books(1));
    failOnce('POST', { reply: refusal(403, `Not for ${koha.password}`, { required_permissions: {} }) });
    expect(await send()).toMatchObject({ rejected: 0, error: expect.stringContaining('403, "Not for ***"') });
    write('secrets/koha', 'wrong');
    expect(await send()).toMatchObject({
      rejected: 0,
      behind: 1,
      error: expect.stringContaining('check the password'),
    });
  });

  test('follow no redirect', async () => {
    const [{ send, failOnce }, other] = [await start(), await start()];
    failOnce('GET', { reply: { status: 307, headers: { location: `${other.koha.url}/api/v1/biblios` } } });
    expect((await send()).error).toContain(`redirects to ${other.koha.url}/api/v1/biblios`);
    expect(other.koha.requests).toEqual([]);
  });
});
