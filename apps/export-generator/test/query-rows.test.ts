import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Selector, SelectQuery } from '@accession/catalogue';
import { hasServer, sharedServer, temporaryFolder } from '@accession/testing';
import { parse } from 'csv-parse/sync';
import { describe, expect, test } from 'vitest';
import { writeRows } from '../src/dumps/query-rows.ts';
import { DumpWriter } from '../src/publishing/dump-writer.ts';
import { faultyEndpoint, insert, rowsOf, withRows } from './endpoint-faults.ts';
import { EX, setUp } from './setting-up.ts';

const WORDS = ['Zola', 'abbey', 'Édith', '𠀋', 'ｚ', 'a "b",\nc'];

/** 70 things, which are read in pages of 20 rows. */
async function things() {
  const { url } = await sharedServer('virtuoso');
  const ns = `${EX}${randomUUID()}/`;
  const statement = (n: number) =>
    `<${ns}${n}> <${ns}number> ${n} ; <${ns}pair> "${n >> 1}" ; <${ns}word> ${JSON.stringify(WORDS[n % 6])} ` +
    `${n % 3 ? `; <${ns}note> "note ${n}"` : ''} .`;
  await insert(
    url,
    ns,
    Array.from({ length: 70 }, (_, n) => statement(n)),
  );
  const endpoint = await faultyEndpoint(url);
  const { sparql } = (await setUp({ MU_SPARQL_ENDPOINT: endpoint.url, CATALOGUE_GRAPH: ns })).catalogue;
  const query = (text: string) => `PREFIX : <${ns}> ${text.replace('{', 'FROM : {')}`;
  async function dump(text: string) {
    const [scratch, sent] = [temporaryFolder(), [] as string[]];
    const selector = new Selector({ pageRows: 20, query: (request) => sparql.query(sent[sent.push(request) - 1]) });
    const writer = await DumpWriter.open(join(scratch, 'rows.csv'), 'rows.csv', 'csv');
    await writeRows(selector, new SelectQuery(query(text)), writer, { scratch, escapeFormulas: false });
    await writer.finish();
    const rows = parse(readFileSync(join(scratch, 'rows.csv'))).slice(1);
    return { rows, sortedBy: sent.some((request) => request.includes('MD5')) ? 'the store' : 'us' };
  }
  return { url, ns, endpoint, statement, dump, inOneAnswer: (text: string) => rowsOf(url, query(text)) };
}

describe.skipIf(!hasServer('virtuoso'))('a result of several pages', () => {
  test.each([
    ['us', 'SELECT ?s AS ?thing ?word { ?s :word ?word } ORDER BY ?thing'],
    ['us', 'SELECT ?word ?s { ?s :word ?word } ORDER BY DESC(STR(?word)) ASC(?s)'],
    ['us', 'SELECT ?s ?note { ?s :word ?word OPTIONAL { ?s :note ?note } } ORDER BY STR(?note) DESC(?s)'],
    ['us', 'SELECT ?pair { ?s :pair ?pair } ORDER BY STR(?pair)'],
    ['us', 'SELECT DISTINCT ?pair { ?s :pair ?pair } ORDER BY STR(?pair)'],
    ['us', 'SELECT ?pair (COUNT(*) AS ?n) { ?s :pair ?pair } GROUP BY ?pair ORDER BY STR(?pair)'],
    ['the store', 'SELECT ?word { ?s :word ?word } ORDER BY STR(?word)'],
    ['the store', 'SELECT ?n { ?s :number ?n } ORDER BY ?n'],
    ['the store', 'SELECT ?word ?n { ?s :word ?word ; :number ?n } ORDER BY ?s'],
    ['the store', 'SELECT ?s { ?s :word ?word } ORDER BY STRLEN(STR(?s)) ?s'],
    ['the store', 'SELECT ?s { ?s :word ?word } ORDER BY ?s OFFSET 3 LIMIT 50'],
  ])('is sorted by %s, and equals what Virtuoso answers in one piece: %s', async (sortedBy, text) => {
    const { dump, inOneAnswer } = await things();
    expect(await dump(text)).toEqual({ sortedBy, rows: await inOneAnswer(text) });
  });

  test.each([
    ['SELECT ?s ?word { ?s :word ?word } ORDER BY ?s', 24],
    ['SELECT ?n ?word { ?s :word ?word ; :number ?n } ORDER BY DESC(?n)', 24],
    ['SELECT ?n ?word { ?s :word ?word ; :number ?n } ORDER BY ?n LIMIT 5', 5],
    ['SELECT ?n ?word { ?s :word ?word ; :number ?n FILTER(?n < 12) } ORDER BY ?n', 4],
    ['SELECT ?word (COUNT(*) AS ?n) { ?s :word ?word } GROUP BY ?word ORDER BY STR(?word)', 2],
  ])('with a closing VALUES, equals what Virtuoso answers when that stands inside: %s', async (text, length) => {
    const { dump, inOneAnswer } = await things();
    const values = 'VALUES ?word { "Zola" "abbey" }';
    const { rows } = await dump(`${text} ${values} # the end`);
    expect(rows).toHaveLength(length);
    expect(rows).toEqual(await inOneAnswer(text.replace('{', `{ ${values}`)));
  });

  const SORTED = 'SELECT ?s ?word { ?s :word ?word } ORDER BY ?s';
  const isUnsortedPage = (request: string) => /OFFSET/.test(request) && !/ORDER BY/.test(request);

  test('is whole through a row cap', async () => {
    const { dump, inOneAnswer, endpoint } = await things();
    endpoint.fault = async (_, forward) => withRows(await forward(), (rows) => rows.slice(0, 7));
    expect(await dump(SORTED)).toEqual({ sortedBy: 'us', rows: await inOneAnswer(SORTED) });
  });

  test.each([
    ['gives its pages in another order each time', (rows) => rows.reverse()],
    ['repeats a row in place of another', (rows) => rows.map((row, at) => (at === 5 ? rows[4] : row))],
    ['leaves out a row', (rows) => rows.filter((_, at) => at !== 5)],
  ])('is whole from a store that %s', async (_, spoil) => {
    const { dump, inOneAnswer, endpoint } = await things();
    endpoint.fault = async (request, forward) =>
      isUnsortedPage(request) ? withRows(await forward(), spoil) : forward();
    expect(await dump(SORTED)).toEqual({ sortedBy: 'the store', rows: await inOneAnswer(SORTED) });
  });

  /** What Virtuoso does when it has planned a page in another way than the rest. */
  const inAnotherOrder = (request: string) => request.replace('OFFSET', 'ORDER BY DESC(?word) ?s OFFSET');

  test('is sorted by us although the store keeps the plans of an earlier dump', async () => {
    const { url, ns, statement, dump, inOneAnswer, endpoint } = await things();
    const planned = new Set<string>();
    endpoint.fault = (request, forward) => {
      if (isUnsortedPage(request)) planned.add(request);
      return forward();
    };
    await dump(SORTED);
    await insert(
      url,
      ns,
      Array.from({ length: 40 }, (_, n) => statement(70 + n)),
    );
    endpoint.fault = (request, forward) => forward(planned.has(request) ? inAnotherOrder(request) : request);
    expect(await dump(SORTED)).toEqual({ sortedBy: 'us', rows: await inOneAnswer(SORTED) });
  });

  test('is sorted by us although the store changes its plan after the first page', async () => {
    const { dump, inOneAnswer, endpoint } = await things();
    endpoint.fault = (request, forward) => {
      if (!isUnsortedPage(request)) return forward();
      endpoint.fault = undefined;
      return forward(inAnotherOrder(request));
    };
    expect(await dump(SORTED)).toEqual({ sortedBy: 'us', rows: await inOneAnswer(SORTED) });
  });

  test('holds each row that stays, when rows that were read already are deleted', async () => {
    const { url, ns, statement, dump, inOneAnswer, endpoint } = await things();
    endpoint.fault = async (request, forward) => {
      const answer = await forward();
      if (!isUnsortedPage(request)) return answer;
      endpoint.fault = undefined;
      const read = JSON.parse(answer.body).results.bindings.map(({ s }) => Number(s.value.slice(ns.length)));
      await insert(url, ns, read.slice(0, 5).map(statement), 'DELETE');
      return answer;
    };
    const { rows } = await dump(SORTED);
    expect(rows).toHaveLength(65);
    expect(rows).toEqual(await inOneAnswer(SORTED));
  });
});
