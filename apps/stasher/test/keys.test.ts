import { createHash } from 'node:crypto';
import { sourceView, viewKey, workView } from '@accession/query-api';
import { isKeySegment } from '@accession/storage';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { doiLink, doiOf } from '../src/doi.ts';

test.each([
  ['10.1234/AbC', '10.1234/abc'],
  [' DOI: 10.1234/abc ', '10.1234/abc'],
  ['http://dx.doi.org/10.1234/ABC', '10.1234/abc'],
  ['doi.org/10.1234/abc', '10.1234/abc'],
  ['https://doi.org/10.1234%2Fa%2Bb%C3%9C', '10.1234/a+bÜ'],
  ['10.1234%2Fabc', '10.1234/abc'],
  ['https://doi.org/10.1234/a%252Bb', '10.1234/a%2bb'],
  ['10.1234/a%2Bb', '10.1234/a%2bb'],
  ['https://doi.org/10.1234/100%', '10.1234/100%'],
  ['http://doi.org/10.1002/(SICI)1<2::A>3.0.CO;2-#', '10.1002/(sici)1<2::a>3.0.co;2-#'],
  ['https://example.org/10.1234/abc', undefined],
  ['https://doi.org.example.org/10.1234/abc', undefined],
  ['10.1234/', undefined],
  [10.1234, undefined],
  [undefined, undefined],
])('%j spells the DOI %j', (id, doi) => {
  expect(doiOf(id)).toBe(doi);
});

test.each(['10.1234/a%2bb', '10.1234/a b#c?d', '10.1234/ü'])('the link to %s spells it', (doi) => {
  expect(doiOf(doiLink(doi))).toBe(doi);
  expect(decodeURIComponent(new URL(doiLink(doi)).pathname)).toBe(`/${doi}`);
});

test('a name that no store can hold becomes a tilde and its SHA-256', () => {
  const sha256 = (text) => createHash('sha256').update(text).digest('hex');
  expect(workView('10.1234/a/../b')).toBe(`works/~${sha256('10.1234/a/../b')}/`);
  expect(sourceView('a/b')).toBe(`sources/~${sha256('a/b')}/`);
  expect(workView('10.1234/sources/x')).toBe('works/10.1234/sources/x/');
});

test('every view has a key of its own that a store can hold, and no key is the folder of another', () => {
  const segment = fc.constantFrom(
    'a',
    'sources',
    'events.json',
    '',
    '.',
    '..',
    '~',
    '\\',
    '\0',
    'x'.repeat(255),
    'é'.repeat(128),
  );
  const names = (most) =>
    fc.uniqueArray(
      fc.array(segment, { minLength: 1, maxLength: most }).map((parts) => parts.join('/')),
      { minLength: 10, maxLength: 40 },
    );
  const property = fc.property(names(5), names(2), (suffixes, sources) => {
    const ofSources = ['', ...sources.map(sourceView)];
    const works = ['', ...suffixes.map((suffix) => workView(`10.1/${suffix}`))];
    const keys = works.flatMap((work) => ofSources.map((source) => viewKey('2016-04-21', work + source)));
    expect(new Set(keys).size).toBe(keys.length);
    const isSound = (key) => key.split('/').every(isKeySegment) && Buffer.byteLength(key) <= 1024;
    expect(keys.filter((key) => !isSound(key) || key.includes('/events.json/'))).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
  expect(workView('10.1/a/sources/b')).not.toBe(workView('10.1/a') + sourceView('b'));
});
