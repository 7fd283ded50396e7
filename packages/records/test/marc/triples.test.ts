import { execFileSync } from 'node:child_process';
import { hasTool } from '@accession/testing';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { describe, marcTriples } from '../../src/index.ts';
import { book, field } from './samples.ts';

const described = (...fields) => describe({ format: 'marc', id: '1', data: book('1', 'Emma /', ...fields) });

test('a book is indexed in schema.org terms', () => {
  const record = book(
    '1',
    'Emma /',
    { tag: '008', value: `${'200101s1816'.padEnd(35)}eng d` },
    field('020', '  ', 'a0-306-40615-2 (pbk.)'),
    field('022', '  ', 'a1234-5679'),
    field('024', '7 ', 'a10.1234/a#b', '2doi'),
    field('041', '0 ', 'aengfre'),
    field('100', '1 ', 'aAusten, Jane,', 'd1775-1817.'),
    field('264', ' 1', 'aLondon :', 'bJohn Murray,'),
    field('650', ' 0', 'aYoung women', 'vFiction.'),
    field('700', '1 ', 'aChapman, R. W.'),
    field('856', '40', 'uhttps://example.org/a b%', 'usee shelf 4'),
  );
  const pairs = marcTriples('urn:x:1', record).map(
    ({ predicate, object }) => `${/\w+(?=>)/.exec(predicate)} ${object}`,
  );
  expect(pairs).toEqual([
    'type <http://schema.org/Book>',
    'name "Emma"',
    'datePublished "1816"',
    'inLanguage "en"',
    'language <http://id.loc.gov/vocabulary/languages/eng>',
    'identifier "10.1234/a#b"',
    'sameAs <https://doi.org/10.1234/a%23b>',
    'isbn "0306406152"',
    'issn "1234-5679"',
    'inLanguage "fr"',
    'language <http://id.loc.gov/vocabulary/languages/fre>',
    'creator "Austen, Jane"',
    'publisher "John Murray"',
    'about "Young women -- Fiction"',
    'contributor "Chapman, R. W."',
    'url <https://example.org/a%20b%25>',
    'url "see shelf 4"',
  ]);
});

test.each([
  [['a\x98Das\x9c Ufer'], 'Das Ufer'],
  [['a\x88Das \x89Ufer'], 'Das Ufer'],
  [['a<<Der>> Hafen'], 'Der Hafen'],
  [['a¬Der¬ Hafen'], 'Der Hafen'],
  [['aThe << and >> operators'], 'The << and >> operators'],
  [['kLetters,', 'f1901-1910.'], 'Letters, 1901-1910'],
])('the title of %j is %s', (subfields, title) => {
  const data = { ...book('1', ''), fields: [field('245', '10', ...subfields)] };
  expect(describe({ format: 'marc', id: '1', data }).title).toBe(title);
});

test('the DOI is from 024, or else from a link to the resource itself', () => {
  const link = (indicators) => field('856', indicators, 'uhttps://doi.org/10.1234/A%2Bb');
  expect(described(link('40'), field('024', '7 ', 'adoi:10.1234/c', '2doi'))).toEqual({
    title: 'Emma',
    doi: '10.1234/c',
  });
  expect(described(link('40')).doi).toBe('10.1234/A+b');
  expect(described(link('42'), field('024', '7 ', 'a10.1234/c', '2hdl')).doi).toBeUndefined();
});

test.skipIf(!hasTool('rapper'))('rapper reads every triple, whatever the fields hold', () => {
  const piece = fc.constantFrom(...' <>"{}|^`\\%#[]\n\r\té𠀋:/@', 'http://', 'http://example.org/', 'urn:', '10.1234/');
  const texts = fc.sample(fc.array(piece, { maxLength: 6 }), { seed: 856, numRuns: 2000 }).map((some) => some.join(''));
  const lines = texts
    .flatMap((text, n) =>
      marcTriples(
        `urn:x:${n}`,
        book(
          '1',
          text,
          field('856', '40', `u${text}`),
          field('024', '7 ', `a${text}`, '2doi'),
          field('650', ' 0', `0${text}`),
        ),
      ),
    )
    .map(({ subject, predicate, object }) => `${subject} ${predicate} ${object} .\n`);
  const output = execFileSync('rapper', ['-q', '-i', 'ntriples', '-', 'urn:x:'], { input: lines.join('') }).toString();
  expect(output.trimEnd().split('\n')).toHaveLength(lines.length);
});
