import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder } from '@accession/testing';
import { expect, test } from 'vitest';
import { covers, EVERYTHING, hasSource, readPublishing, scopeOf, withoutHidden } from '../src/index.ts';

function read(text, EXCLUDE_SOURCES?) {
  const ACCESSION_DATA = temporaryFolder();
  mkdirSync(join(ACCESSION_DATA, 'config'));
  if (text !== undefined) writeFileSync(join(ACCESSION_DATA, 'config', 'publish.yaml'), text);
  return readPublishing({ ACCESSION_DATA, EXCLUDE_SOURCES });
}

const scope = (given) => scopeOf({ ...EVERYTHING, ...given });

test('with no file, everything is in scope and nothing is public', async () => {
  expect(await read(undefined)).toEqual({ file: undefined, scope: EVERYTHING });
});

test('tags and names mean what they say without quotes, also as Windows saves them', async () => {
  const { file, scope } = await read(
    '\ufeffsources: [GPO, 2024, no]\r\nhide: [035, 9xx]\r\nbase: https://example.org/data\r\n',
    ['No'],
  );
  expect(scope).toEqual({ sources: ['2024', 'gpo'], except: [], hide: ['035', '9XX'] });
  expect([file.base, hasSource(scope, 'Gpo'), hasSource(scope, 'no')]).toEqual([
    'https://example.org/data/',
    true,
    false,
  ]);
});

test.each([
  ['', /line 1: "sources" is missing.*like sources: \[gpo, local\]/],
  ['sources: all\nhidden: [9XX]', /line 2: "hidden" is no key here; the nearest is hide: \[9XX, CAT\]/],
  ['sources: all\n\nhide: [9XX, 59]', /line 3: "hide" is wrong/],
  ['sources: all\nhide: 9XX, CAT', /line 2: "hide" is wrong/],
  ['sources: [all]', /line 1: "sources" is wrong/],
  ['sources: all\nhide: [LDR]', /line 2: "hide" is wrong/],
  ['sources: a, b', /line 1: "sources" is wrong/],
  ['sources:', /line 1: "sources" is wrong/],
  ['sources: all\nbase: data.example.org', /line 2: "base" is wrong/],
  ['sources: all\nsources: [a]', /line 2: this is not valid YAML/],
  ['- a', /expected keys with values/],
  [Buffer.from('sources: [é]', 'latin1'), /is not UTF-8/],
])('%j is refused', async (text, message) => {
  await expect(read(text)).rejects.toThrow(message);
});

test.each([
  [{}, { sources: ['a'], hide: ['9XX'] }, true],
  [{ sources: ['a', 'b'] }, { sources: ['A'] }, true],
  [{ sources: ['a'] }, { sources: ['a', 'b'] }, false],
  [{ sources: ['a'] }, {}, false],
  [{ except: ['a'] }, {}, false],
  [{ except: ['a'] }, { except: ['a', 'b'] }, true],
  [{ hide: ['901'] }, { hide: ['9XX'] }, true],
  [{ hide: ['9XX'] }, { hide: ['901'] }, false],
])('%j covers %j: %s', (today, earlier, expected) => {
  expect(covers(scope(today), scope(earlier))).toBe(expected);
});

test('a hidden field takes its 880 with it', () => {
  const field = (tag, link) => ({ tag, ind1: ' ', ind2: ' ', subfields: [{ code: '6', value: link }] });
  const fields = [field('245', '880-01'), field('590', '880-02'), field('880', '245-01'), field('880', '590-02/$1')];
  expect(withoutHidden(scope({ hide: ['59X'] }), { leader: '', fields }).fields).toEqual([fields[0], fields[2]]);
});
