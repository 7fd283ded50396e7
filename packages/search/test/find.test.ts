import { expect, test } from 'vitest';
import { library, marc } from './library.ts';

/** Checks that each text finds just these ids. */
async function expectFound(records, cases) {
  const { load, find } = await library();
  await load(records, { source: 'default' });
  const found = {};
  for (const text of Object.keys(cases)) found[text] = (await find(text)).join(' ');
  expect(found).toEqual(cases);
}

test('words of title, name and subject are found in any order, and those of a note are not', () =>
  expectFound(
    [
      marc('a', '100 $aMoon, Ada,$eauthor.', '245 $aTides :$ba history', '500 $aGift.', '650 $aOceans$2fast'),
      marc('b', '245 $aHistory of chemistry', '490 $aHarbour series', '710 $aRoyal Society'),
      marc('c', 'LDR nz', '100 $aTwain, Mark', '400 $aClemens, Samuel'),
      marc('d', '100 $a20010101d2001    k  y0frey50      ba', '200 $aLes marées', '606 $aLune', '700 $aVerne$bJules'),
    ],
    {
      ...{ 'HISTORY tides': 'a', history: 'a b', 'ada oceans': 'a', 'royal harbour': 'b', clemens: 'c' },
      ...{ 'verne lune marees': 'd', gift: '', fast: '', author: '', 'tides chemistry': '', tid: '' },
    },
  ));

test('of a very long title, the first 10,000 characters are searched', () =>
  expectFound([marc('a', `245 $aMarées ${'ebb '.repeat(2490)}within ${'ebb '.repeat(20)}beyond`)], {
    'marees within': 'a',
    beyond: '',
  }));

test('accents, special letters and apostrophes do not count', () =>
  expectFound(
    [
      marc('a', '245 $aL’e\u0301te\u0301 à Łódź', '100 $aStraße, Søren'),
      marc('b', '245 $aal-Qurʼān', '100 $aT\ufe20s\ufe21vetaeva, Olʹga'),
      marc('c', "245 $aWomen's resume"),
    ],
    {
      ...{ ete: 'a', "l'été": 'a', LODZ: 'a', 'strasse soren': 'a', quran: 'b', "Qur'an": 'b' },
      ...{ 'olga tsvetaeva': 'b', women: 'c', 'women’s résumé': 'c' },
    },
  ));

test('any script is found, also in 880 and without spaces', () =>
  expectFound(
    [
      marc('zh', '245 $6880-01$aZhongguo li shi', '880 $6245-01$a中国 历史地图集2版', '880 $6500-02$a馆藏'),
      marc('zh2', '245 $a国中史历'),
      marc('ja', '245 $aガラスの動物園'),
      marc('ko', '245 $a한국의 역사'.normalize('NFD')),
      marc('ru', '245 $aVoina', '880 $6100-01$aТолстой, Лёв'),
      marc('el', '245 $aΟδυσσέας'),
      marc('he', '245 $a\u200fבְּרֵאשִׁית'),
      marc('ar', '245 $aأَلْف ليلة'),
      marc('hi', '245 $aकिताब'),
      marc('th', '245 $aประวัติศาสตร์ไทย'),
    ],
    {
      ...{ 历史: 'zh', 中国历史: 'zh', 图: 'zh', '地图 zhongguo': 'zh', 馆藏: '', 動物: 'ja', ｶﾞﾗｽ: 'ja', カラス: '' },
      ...{ 한국: 'ko', 'толстой лев': 'ru', ΟΔΥΣΣΕΑΣ: 'el', בראשית: 'he', 'الف ليله': 'ar' },
      ...{ किताब: 'hi', कातिब: '', ไทย: 'th' },
    },
  ));

test('numbers and ids are found however they are written', () =>
  expectFound(
    [
      marc('print', '245 $aA', '776 $z9780306406157'),
      marc('ten', '245 $aB', '020 $a0306406152 (pbk.)', '035 $a(OCoLC)ocm00012345'),
      marc('long', '245 $aC', '020 $a978-0-8044-2957-3', '035 $a(DE-599)12345', '010 $a  2019000001'),
      marc('Ser-1', '245 $aD', '022 $a1234-567X', '856 $uhttps://doi.org/10.1000/AB(1)"c'),
      marc('ocn987654321', '245 $aE'),
    ],
    {
      ...{ '978-0-306-40615-7': 'ten print', 'ISBN 0 306 40615 2': 'ten print', '080442957x': 'long' },
      ...{ '1234567x': 'Ser-1', 'ISSN: 1234–567X': 'Ser-1', '2019000001': 'long' },
      ...{ '10.1000/ab(1)"c': 'Ser-1', 'doi:10.1000/AB(1)"C': 'Ser-1', 'https://doi.org/10.1000/AB(1)%22c': 'Ser-1' },
      ...{ '(OCoLC)12345': 'ten', 'OCLC 00012345': 'ten', '12345': 'ten long', '(OCoLC)987654321': 'ocn987654321' },
      ...{ 'ser-1': 'Ser-1', 'default.ten': 'ten', 'urn:accession:record:default:long': 'long', '10.1000/ab': '' },
    },
  ));

test('an RDF record is found by its texts, its numbers and its IRI', () => {
  const id = 'https://example.org/books/b17';
  const values = [
    '<http://purl.org/dc/terms/abstract> "About whales"',
    '<http://purl.org/dc/terms/creator> _:b1',
    '<http://purl.org/dc/terms/identifier> <https://doi.org/10.1000/xyz>',
    '<http://purl.org/dc/terms/title> "Ebbe\\nund \\"Flüt\\""@de',
    '<http://purl.org/ontology/bibo/isbn> "0-306-40615-2"',
  ];
  const data = `${values.map((value) => `<${id}> ${value} .\n`).join('')}_:b1 <http://schema.org/name> "Mond" .\n`;
  const texts = ['und flut', 'mond ebbe', '9780306406157', '10.1000/XYZ', id, `<${id}>`, 'b17'];
  return expectFound([{ format: 'rdf', id, data }], {
    ...Object.fromEntries(texts.map((text) => [text, id])),
    whales: '',
    purl: '',
  });
});

test('the exact title comes first, then other titles, then names and subjects', () =>
  expectFound(
    [
      marc('subject', '245 $aOceans', '650 $aTides'),
      marc('longer', '245 $aOf tides and moons'),
      marc('exact', '245 $aTides :$ba history'),
    ],
    { tides: 'exact longer subject' },
  ));

test('search text is never taken for syntax', () =>
  expectFound([marc('a', '245 $aWar and peace'), marc('b', '245 $aWar or not, near titles'), marc('c', '245 $aWarm')], {
    ...{ 'war AND peace': 'a', 'war OR peace': '', 'war NOT': 'b', 'NEAR(war not)': 'b', 'war*': 'a b' },
    ...{ '"war': 'a b', 'war -peace': 'a', 'titles:war': 'b', '^war + {peace}': 'a', "war'); --": 'a b' },
    ...{ '"': '', '*': '', '%': '', '\0': '', 'war\0peace': 'a', '\ud800': '', '()': '', '¢a': '', '<>': '', '.': '' },
  }));

test('a text that is too long is refused', async () => {
  await expect((await library()).find('a '.repeat(1001))).rejects.toThrow('longer than 2,000 characters');
});
