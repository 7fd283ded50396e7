import { expect, test } from 'vitest';
import { toMrk } from '../src/index.ts';
import { read } from './rdf/reading.ts';

const table = (...rows) => `${rows.map((row) => row.join('\t')).join('\n')}\n`;
const listOf = (row) => table(Object.keys(row), Object.values(row));
const linesOf = async (row) => toMrk((await read(listOf(row))).parsed[0].record).split(/\r?\n/);
const resultsOf = async (content) =>
  (await read(content)).parsed.map(({ record, reason }) => reason ?? /=245 {2}..\$a(.*)/.exec(toMrk(record))[1]);

test('a book becomes a record that says nothing of today', async () => {
  const row = {
    publication_title: 'The Tides',
    print_identifier: '978-0-306-40615-7',
    online_identifier: '9780000000002',
    title_url: 'https://example.org/t',
    first_author: 'Heron; Tern',
    title_id: '10.5555/t',
    coverage_depth: 'Full text',
    publisher_name: 'Estuary',
    date_monograph_published_print: '2019',
    date_monograph_published_online: '2020-03-01 00:00:00',
    monograph_edition: '2',
    first_editor: 'Gull',
    access_type: 'F',
  };
  expect((await linesOf(row)).map((line) => line.replaceAll('\\', ' ')).filter(Boolean)).toEqual([
    '=LDR  00000nam a22000003u 4500',
    '=001  10.5555/t',
    '=007  cr |||||||||||',
    '=008  ||||||s2020    xx |||||o|||||||||||||| d',
    '=020    $a9780000000002',
    '=024  7 $a10.5555/t$2doi',
    '=100  1 $aHeron',
    '=245  14$aThe Tides',
    '=250    $a2',
    '=264   1$bEstuary$c2020-03-01',
    '=338    $aonline resource$bcr$2rdacarrier',
    '=506  0 $aOpen access',
    '=700  1 $aTern',
    '=700  1 $aGull$eeditor',
    '=776  08$iPrint version:$d2019$z9780306406157',
    '=856  40$uhttps://example.org/t',
  ]);
});

test('a journal has its coverage and embargo in words, whatever its columns are called', async () => {
  const lines = await linesOf({
    URL: 'https://example.org/j',
    'Publication Title': 'Dunes',
    print_identifier: 'n/a',
    eISSN: '2434561x',
    date_first_issue_online: '31.01.1990',
    num_first_vol_online: '1.0',
    embargo_info: 'R10Y;P1D',
    coverage_notes: 'Gaps',
    price: '12',
  });
  expect([lines[0].slice(12, 14), lines[1]]).toEqual(['as', '=001  2434-561X']);
  expect(lines).toContain(
    '=856  40$31990-01-31, vol. 1 to the present$uhttps://example.org/j$zOnly the most recent 10 years are available' +
      '$zEmbargo: the most recent day is not available$zGaps',
  );
});

test.each([
  [{ date_first_issue_online: '01/02/1990' }, /day and month/],
  [{ date_first_issue_online: '2000', date_last_issue_online: '1990' }, /ends .* before/],
  [{ num_last_vol_online: '3' }, /no first/],
  [{ print_identifier: '12-34' }, /neither an ISBN nor an ISSN/],
  [{ embargo_info: 'a year' }, /P1Y/],
  [{ publisher_name: 'M\ufffdller' }, /U\+FFFD/],
])('a row with %j is loaded with a note', async (cells, note) => {
  const { parsed } = await read(
    listOf({ publication_title: 'A', title_id: 'a', publication_type: 'Serial', ...cells }),
  );
  expect(parsed[0].notes).toEqual([{ kind: 'doubtful-cell', text: expect.stringMatching(note) }]);
});

test.each(['9999', '2999-12-31', 'Present'])('a coverage that ends in %s reaches to the present', async (end) => {
  const row = { publication_title: 'A', title_url: 'https://a', date_first_issue_online: '1990' };
  expect(await linesOf({ ...row, date_last_issue_online: end })).toContain('=856  40$31990 to the present$uhttps://a');
});

test('a date with no year that can be read makes no empty 363', async () => {
  const lines = await linesOf({ publication_title: 'A', title_url: 'https://a', date_first_issue_online: 'Jan-90' });
  expect(lines.filter((line) => /^=(363|856)/.test(line))).toEqual(['=856  40$3Jan-90 to the present$uhttps://a']);
});

test.each(['1987-2-13', '19870213', '13/02/1987', '2/13/1987', '13 Feb 1987', 'February 13, 1987', '31821'])(
  'the date %s is read',
  async (date) => {
    const lines = await linesOf({ publication_title: 'A', title_url: 'http://x/1', date_first_issue_online: date });
    expect(lines).toContain('=856  40$31987-02-13 to the present$uhttp://x/1');
  },
);

const HEADER = ['publication_title', 'online_identifier', 'title_url', 'title_id', 'notes'];
const row = (title, notes = '') => [title, '', 'http://x/1', 'id', notes];

test('quotation marks in titles join no rows, and quoted cells lose theirs', async () => {
  const rows = [row('"Open'), row('Closed"'), row('"A" and "B"'), row('"Open', '5"'), row('"C, ""D"""', '"x\ny"')];
  expect(await resultsOf(table(HEADER, ...rows))).toEqual(['"Open', 'Closed"', '"A" and "B"', '"Open', 'C, "D"']);
});

test('a title above the header, a second header and other delimiters change nothing', async () => {
  const text = table(['Our titles'], HEADER, row('"A, B; C"'), HEADER.toReversed(), row('D').toReversed());
  for (const delimiter of '\t,;')
    expect(await resultsOf(Buffer.from(`\ufeff${text.replaceAll('\t', delimiter)}`, 'utf16le'))).toEqual([
      'A, B; C',
      'D',
    ]);
});

test.each([
  ['a tab in its title', 'A\tB\t\thttp://x/2\tid\n', /link is not under title_url/],
  ['a cell too few', 'A\thttp://x/2\tid\t\n', /link is not under title_url/],
  ['a cell too many', 'A\t\thttp://x/2\tid\ta\tb\n', /6 cells under 5 headers/],
  ['its end cut off', 'A\t\thttp://x/', /copied whole/],
  ['no title', '\t\thttp://x/2\tid\t\n', /no publication_title/],
  ['no id', 'A\t\t\t\t\n', /nothing can serve as its id/],
  ['a shortened ISBN', 'A\t9.78E+12\thttp://x/2\tid\t\n', /shortened a number/],
  ['another encoding', 'Été\t\thttp://x/2\tid\t\n', /--encoding/],
])('a row with %s is rejected alone', async (_, line, reason) => {
  const content = Buffer.from(table(HEADER, row('Good')) + line, 'latin1');
  expect(await resultsOf(content)).toEqual(['Good', expect.stringMatching(reason)]);
});

test('any other table is not taken for KBART', async () => {
  expect(await resultsOf('title,url,publisher,notes\nA,http://x/1,B,C\n')).toEqual([expect.stringMatching(/a table/)]);
});
