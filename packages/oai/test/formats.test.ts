import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasTool, temporaryFolder } from '@accession/testing';
import { expect, test } from 'vitest';
import { errorIn, repository, texts } from './repository.ts';

/** Lines like `001 7` and `245 10 $aTitle$bmore`. */
function record(id, leader, ...lines) {
  const fields = lines.map((line) => {
    const [start, ...parts] = line.split('$');
    const subfields = parts.map((part) => ({ code: part[0], value: part.slice(1) }));
    const tag = line.slice(0, 3);
    return parts.length > 0 ? { tag, ind1: start[4], ind2: start[5], subfields } : { tag, value: line.slice(4) };
  });
  return { format: 'marc', id, data: { leader, fields } };
}

const BOOK = '00000nam a2200000 i 4500';
const MARC_21 = record(
  '(DLC)7',
  BOOK,
  '001 7',
  '003 DLC',
  '020    $a9780306406157',
  '100 1  $aJansson, Tove',
  '245 10 $aCats & <dogs>',
  '260    $bSchildts,$c1962',
  '650  0 $aPets',
  '950    $aStaff only',
);
const UNIMARC = record('8', '00000nam0 2200000   450 ', '001 8', '200 1  $aLa peste', '700  1 $aCamus$bAlbert');
const RDF = {
  format: 'rdf',
  id: 'https://example.org/a',
  data: `<https://example.org/a> <http://purl.org/dc/terms/creator> _:b1 .
<https://example.org/a> <http://purl.org/dc/terms/license> <https://example.org/free> .
<https://example.org/a> <http://purl.org/dc/terms/title> "Kalevala"@fi .
_:b1 <http://xmlns.com/foaf/0.1/name> "Elias Lönnrot" .
`,
};

async function harvested(records, metadataPrefix, file = {}) {
  const oai = await repository();
  oai.publish(file);
  await oai.load(records);
  return { oai, ...(await oai.harvest({ metadataPrefix })) };
}

/** What yaz reads in the answer's MARC records. */
function linesOf(xml) {
  const path = join(temporaryFolder(), 'records.xml');
  writeFileSync(path, `<collection>${xml.match(/<record xmlns.*?<\/record>/gs).join('')}</collection>`);
  return execFileSync('yaz-marcdump', ['-i', 'marcxml', path], { encoding: 'utf8' }).split('\n').filter(Boolean);
}

test.skipIf(!hasTool('yaz-marcdump'))('a MARC record has its outgoing id, and its holdings point to that', async () => {
  const holdings = record('(holdings)h1', '00000nx  a22000001n 4500', '001 h1', '004 7', '852    $bMain');
  const { xml } = await harvested([MARC_21, holdings], 'marc21', { hide: ['1XX', '2XX', '6XX', '9XX'] });
  expect(linesOf(xml)).toEqual([
    BOOK,
    '001 vendor.~28DLC~297',
    '003 accession',
    '020    $a 9780306406157',
    '035    $a (accession)vendor.~28DLC~297',
    '035    $a (DLC)7',
    '00000nx  a22000001n 4500',
    '001 vendor.~28holdings~29h1',
    '003 accession',
    '004 vendor.~28DLC~297',
    '035    $a (accession)vendor.~28holdings~29h1',
    '035    $a h1',
    '852    $b Main',
  ]);
});

test.skipIf(!hasTool('yaz-marcdump'))('what the MARCXML schema forbids is made to fit', async () => {
  const odd = record('1', '00000nam a2200000#i 450 ', '001 1', '245 |A $aTitle$|more', 'FMT BK', '008 x');
  const { xml } = await harvested([odd], 'marcxml', { hide: ['035'] });
  expect(linesOf(xml)).toEqual([
    BOOK,
    '001 vendor.1',
    '003 accession',
    '008 x',
    '245  a $a Title $? more',
    'FMT    $a BK',
  ]);
});

test('MARC 21, UNIMARC and RDF are given as Dublin Core', async () => {
  const { xml } = await harvested([MARC_21, UNIMARC, RDF], 'oai_dc');
  expect(texts(xml, 'dc:title')).toEqual(['Cats &amp; &lt;dogs&gt;', 'La peste', 'Kalevala']);
  expect(texts(xml, 'dc:creator')).toEqual(['Jansson, Tove', 'Camus, Albert', 'Elias Lönnrot']);
  expect(texts(xml, 'dc:identifier')).toEqual([
    'https://data.example.org/records/vendor/(DLC)7',
    '9780306406157',
    'https://data.example.org/records/vendor/8',
    'https://example.org/a',
  ]);
  expect(texts(xml, 'dc:type')).toEqual(['Book', 'Book']);
  expect(['publisher', 'date', 'subject', 'rights'].map((name) => texts(xml, `dc:${name}`))).toEqual([
    ['Schildts'],
    ['1962'],
    ['Pets'],
    ['https://example.org/free'],
  ]);
  expect(xml).toContain('<dc:title xml:lang="fi">');
});

test('a hidden field reaches no format', async () => {
  const { oai, xml } = await harvested([MARC_21], 'oai_dc', { hide: ['100', '6XX', '9XX'] });
  const both = xml + (await oai.harvest()).xml;
  expect(both.match(/Schildts/g)).toHaveLength(2);
  expect(both).not.toMatch(/Jansson|Pets|Staff/);
});

test('an RDF record is not offered as MARC', async () => {
  const { oai, headers } = await harvested([RDF, UNIMARC], 'marc21');
  expect(headers).toEqual(['vendor.8']);
  const identifier = 'oai:data.example.org:vendor.~rdf.https~3A~2F~2Fexample.org~2Fa';
  expect(texts(await oai.ask({ verb: 'ListMetadataFormats', identifier }), 'metadataPrefix')).toEqual(['oai_dc']);
  const answer = await oai.ask({ verb: 'GetRecord', identifier, metadataPrefix: 'marc21' });
  expect(errorIn(answer)).toBe('cannotDisseminateFormat');
});
