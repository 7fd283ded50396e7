import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasTool, temporaryFolder } from '@accession/testing';
import { expect, test } from 'vitest';
import { solr } from '../../src/kinds/solr/index.ts';
import { adapterOf, outgoing } from '../direct.ts';
import { FULL_RECORD } from './full-record.ts';

function documentOf(yaml: string, lines = FULL_RECORD, type = 'nam') {
  const adapter = adapterOf(solr, `url: http://localhost:8983/solr/biblio\n${yaml}`);
  return JSON.parse(adapter.render(outgoing('shop.1', lines, type)).body);
}

test("VuFind's fields", () => {
  expect(documentOf('mapping: vufind')).toMatchObject({
    id: 'shop.1',
    accession_source_str: 'shop',
    record_format: 'marc',
    format: ['eBook'],
    language: ['English', 'French', 'German'],
    title: 'The Émigré <lighthouses> : a survey & guide',
    title_short: 'The Émigré <lighthouses>',
    title_sub: 'a survey & guide',
    title_sort: 'emigre lighthouses a survey guide',
    author: ['Åberg, Ann, 1950-'],
    author_sort: 'aberg ann 1950',
    author2: ['Brown, B.'],
    author_corporate: ['Coast Office. Survey Unit'],
    edition: '2nd ed.',
    publisher: ['Harbour Press'],
    publishDate: ['2021'],
    publishDateSort: '2021',
    isbn: ['9780306406157'],
    topic: ['Lighthouses History Finland 20th century Maps'],
    topic_facet: ['Lighthouses', 'History'],
    geographic_facet: ['Finland'],
    era_facet: ['20th century'],
    genre_facet: ['Maps'],
    series2: ['Coastal papers'],
    url: ['https://example.org/1', 'https://example.org/cover'],
  });
});

test("Blacklight's fields", () => {
  expect(documentOf('mapping: blacklight')).toMatchObject({
    accession_source_ssi: 'shop',
    format: 'Book',
    title_tsim: ['The Émigré <lighthouses>'],
    title_si: 'emigre lighthouses a survey guide',
    author_ssm: ['Åberg, Ann, 1950-'],
    subject_ssim: ['Lighthouses'],
    published_ssm: ['Turku'],
    pub_date_si: '2021',
    url_fulltext_ssm: ['https://example.org/1'],
    url_suppl_ssm: ['https://example.org/cover'],
  });
});

test('local fields are not searched', () => {
  const words = documentOf('mapping: vufind').allfields.join(' ');
  expect(words).toContain('Harbour Press');
  expect(words).not.toContain('invoice');
});

test.skipIf(!hasTool('yaz-marcdump'))('the whole record is MARCXML in its namespace', () => {
  const [path, { fullrecord }] = [join(temporaryFolder(), 'record.xml'), documentOf('mapping: vufind')];
  writeFileSync(path, fullrecord);
  expect(fullrecord).toMatch(/^<record xmlns="http:\/\/www.loc.gov\/MARC21\/slim">/);
  expect(execFileSync('yaz-marcdump', ['-i', 'marcxml', path], { encoding: 'utf8' })).toContain(
    '245 14 $a The Émigré <lighthouses> : $b a survey & guide / $c Ann Åberg.',
  );
});

test('UNIMARC is indexed by its own tags', () => {
  const lines = [
    '100   $a20210105d2019    k  y0frey50      ba',
    '101 0 $afre',
    '200 1 $aLes phares',
    '700  1$aRoux$bLuc',
  ];
  expect(documentOf('mapping: vufind', lines)).toMatchObject({
    title: 'Les phares',
    author: ['Roux, Luc'],
    language: ['French'],
    publishDate: ['2019'],
  });
});

test('fields add to the mapping, replace its fields, and leave them out', () => {
  const document = documentOf(`mapping: vufind
fields:
  series: [490$a, 830$a]
  building: { value: Online }
  collection: { value: [One, Two] }
  title: 245$a$b
  code_str: 008/35-37
  edition: { from: 250$a, first: true }
  none_str: 599$a
  publisher: []
  allfields: 949$a`);
  expect(document).toMatchObject({
    series: ['Coastal papers ;', 'Coastal papers (Turku)'],
    building: 'Online',
    collection: ['One', 'Two'],
    title: 'The Émigré <lighthouses> : a survey & guide /',
    code_str: 'eng',
    edition: '2nd ed.',
    allfields: 'invoice 77',
  });
  expect(Object.keys(document).filter((name) => name === 'none_str' || name === 'publisher')).toEqual([]);
});

test.each([
  ['id: 001', /line 6: .*knows its documents by id/],
  ['_version_: { value: 1 }', /line 6: .*begin with a letter/],
  ['building: Online', /line 6: .*expected a tag.*\{value: Online\}/],
  ['building: { valeu: Online }', /line 6: .*value/],
  ['building: {}', /line 6: .*expected from or value/],
])('fields refuses %s', (line, message) => {
  expect(() => documentOf(`mapping: vufind\nfields:\n  ${line}`)).toThrow(message);
});
