import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { describe, isIndexedTag, marcTriples } from '../../src/index.ts';
import { book, field, unimarc } from './samples.ts';

const PREFIXES = {
  'http://schema.org/': '',
  'http://purl.org/dc/terms/': 'dct:',
  'http://www.w3.org/2000/01/rdf-schema#': 'rdfs:',
};
const short = (predicate) =>
  Object.entries(PREFIXES).reduce((name, [iri, prefix]) => name.replace(iri, prefix), predicate.slice(1, -1));
const pairsOf = (record) =>
  marcTriples('urn:x:1', record).map(({ predicate, object }) => `${short(predicate)} ${object}`);

/** What the field adds to a record. */
function added(record, ...fields) {
  const before = pairsOf(record);
  return pairsOf({ ...record, fields: [...record.fields, ...fields] }).filter((pair) => !before.includes(pair));
}

const [A, B] = ['http://example.org/a', 'https://example.org/b'];
const LANGUAGES = 'http://id.loc.gov/vocabulary/languages';

const MARC_21 = [
  [
    field('100', '1 ', 'aAusten, Jane,', `0${A}`, `1${B}.`, '0(local)12'),
    ['creator "Austen, Jane"', `dct:creator <${A}>`, `dct:creator <${B}>`],
  ],
  [field('710', '2 ', 'aSenate.', `0(uri) ${A}`), ['contributor "Senate"', `dct:contributor <${A}>`]],
  [field('700', '12', 'aAusten, Jane.', 'tSanditon.', `0${A}`), ['contributor "Austen, Jane"', `dct:relation <${A}>`]],
  [
    field('651', ' 7', 'aUnited States.', '0(OCoLC)fst01204155'),
    ['about "United States"', 'dct:subject <http://id.worldcat.org/fast/1204155>'],
  ],
  [
    field('600', '17', '0(DE-588)118540238', '0(DLC)n  79003362'),
    ['dct:subject <https://d-nb.info/gnd/118540238>', 'dct:subject <http://id.loc.gov/authorities/names/n79003362>'],
  ],
  [field('650', ' 0', `0${A}/${'é'.repeat(400)}`), []],
  [field('655', ' 7', 'aNovels.', `0${A}`), ['genre "Novels"', `dct:type <${A}>`]],
  [field('240', '10', 'aEmma', `0${A}`), [`exampleOfWork <${A}>`]],
  [field('880', '10', '6245-01/$1', 'a爱玛 /', 'c奥斯汀'), ['alternateName "爱玛"']],
  [field('880', '10', '6245-01/(2/r', 'a\u200fאמה /\u200f'), ['alternateName "אמה"']],
  [field('880', '  ', '6590-02', 'a注'), []],
  [
    field('041', '0 ', 'achiger'),
    ['inLanguage "zh"', `dct:language <${LANGUAGES}/chi>`, 'inLanguage "de"', `dct:language <${LANGUAGES}/ger>`],
  ],
  [field('041', '0 ', 'agag'), ['inLanguage "gl"', `dct:language <${LANGUAGES}/gag>`]],
  [
    field('041', '07', 'agag', 'adeu', 'apt-BR', '2iso639-3'),
    ['inLanguage "gag"', 'inLanguage "de"', 'inLanguage "pt-BR"'],
  ],
  [field('856', '41', `u${A}`), [`url <${A}>`]],
  [field('856', '42', `u${A}`), [`rdfs:seeAlso <${A}>`]],
  [field('856', '41', '3Table of contents only', `u${A}`), [`rdfs:seeAlso <${A}>`]],
  [
    field('260', '  ', 'aLondon :', 'bMurray ;', 'aBoston :', 'bLittle, Brown,'),
    ['publisher "Murray"', 'publisher "Little, Brown"'],
  ],
  [field('520', '  ', 'aShe meddles.', 'bIt ends well.'), ['description "She meddles. It ends well."']],
  [field('250', '  ', 'a2nd ed. /', 'brevised by R. Chapman.'), ['bookEdition "2nd ed."']],
  [
    field('490', '1 ', 'aClassics ;', 'v12.', 'aNovels ;', 'v3'),
    [
      'isPartOf "Classics"',
      'dct:bibliographicCitation "Classics, 12"',
      'isPartOf "Novels"',
      'dct:bibliographicCitation "Novels, 3"',
    ],
  ],
  [
    field('830', ' 0', 'aClassics (London) ;', 'v12.', `0${A}`),
    ['isPartOf "Classics (London)"', `dct:isPartOf <${A}>`],
  ],
  [field('800', '1 ', 'aAusten, Jane.', 'tWorks ;', 'v4.'), ['isPartOf "Austen, Jane. Works"']],
  [
    field('773', '0 ', 'tPersuasions.', 'gNo. 3, p. 5-9', 'w(DLC)1'),
    ['isPartOf "Persuasions"', 'dct:bibliographicCitation "Persuasions, No. 3, p. 5-9"'],
  ],
];

const UNIMARC = [
  [field('700', ' 1', 'aExemple', '3026927608', `R${A}`), ['creator "Exemple"', `dct:creator <${A}>`]],
  [field('606', '  ', `3${A}`, 'aRivières'), ['about "Rivières"', `dct:subject <${A}>`]],
  [field('200', '1 ', '6a01', '7ca', 'aЭмма', 'eроман'), ['alternateName "Эмма : роман"']],
  [field('205', '  ', 'a2e éd.'), ['bookEdition "2e éd."']],
  [field('225', '2 ', 'aFolio', 'v12'), ['isPartOf "Folio"', 'dct:bibliographicCitation "Folio, 12"']],
  [field('330', '  ', 'aUn été.'), ['description "Un été."']],
  [field('461', ' 1', 'tLa Revue'), ['isPartOf "La Revue"']],
  [
    field('463', ' 1', '1700 1', 'aExemple', '12001 ', 'aŒuvres', 'vp. 5'),
    ['isPartOf "Œuvres"', 'dct:bibliographicCitation "Œuvres, p. 5"'],
  ],
];

test.each(MARC_21)('MARC 21 %j says %j', (one, pairs) => {
  expect(added(book('1', 'Emma'), one)).toEqual(pairs);
});

test.each(UNIMARC)('UNIMARC %j says %j', (one, pairs) => {
  expect(added(unimarc('50', 'Emma'), one)).toEqual(pairs);
});

test('no triple is about anything but the record, so no two records share one', () => {
  const triples = marcTriples('urn:x:1', book('1', 'Emma', ...MARC_21.map(([one]) => one)));
  expect(new Set(triples.map(({ subject }) => subject))).toEqual(new Set(['<urn:x:1>']));
});

const ISO_CODES = '/usr/share/iso-codes/json/iso_639-2.json';

test.skipIf(!existsSync(ISO_CODES))('each language of ISO 639-2 gets its code of two letters, if it has one', () => {
  const languages = JSON.parse(readFileSync(ISO_CODES, 'utf8'))['639-2'].filter(({ alpha_3 }) => alpha_3.length === 3);
  const tagOf = ({ alpha_3, bibliographic = alpha_3 }) =>
    added(book('1', 'Emma'), field('041', '0 ', `a${bibliographic}`))[0];
  expect(languages.map(tagOf)).toEqual(languages.map(({ alpha_3, alpha_2 = alpha_3 }) => `inLanguage "${alpha_2}"`));
});

test("an authority record's heading stands for its title", () => {
  const fields = [field('100', '1 ', 'aAusten, Jane,', 'd1775-1817.', 'tEmma.', 'lFrench')];
  const data = { leader: '00000nz  a2200000n  4500', fields };
  expect(describe({ format: 'marc', id: '1', data }).title).toBe('Austen, Jane, 1775-1817. Emma. French');
});

test('every tag that changes the triples is known to be indexed', () => {
  const subfields = ['a10.1234/a', 'bb', 'cc', 'tt', `u${A}`, `0${A}`, `3${A}`, '2doi', '6245-01'];
  const tags = Array.from({ length: 990 }, (_, n) => String(n + 10).padStart(3, '0'));
  const records = [book('1', 'Emma'), unimarc('50', 'Emma')];
  const saying = tags.filter((tag) =>
    records.some((record) => added(record, field(tag, ' 1', ...subfields)).length > 0),
  );
  expect(saying.length).toBeGreaterThan(50);
  expect(saying.filter((tag) => !isIndexedTag(tag))).toEqual([]);
  expect(['008', '5xx', 'X5X', '9XX', '59X', '500', '541', 'CAT'].filter(isIndexedTag)).toEqual([
    '008',
    '5xx',
    'X5X',
    '500',
  ]);
});
