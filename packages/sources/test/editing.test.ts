import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder } from '@accession/testing';
import { expect, test } from 'vitest';
import { openProfile, saveDraft } from '../src/editing/index.ts';

const FETCH = 'fetch:\n  url: &address https://vendor.example/secret-path.mrc\n';

async function opened(text?: string) {
  const data = temporaryFolder();
  const folder = join(data, 'config', 'sources');
  const path = join(folder, 'shop.yaml');
  if (text !== undefined) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(path, text);
  }
  const { draft, version } = await openProfile(data, 'shop');
  const save = async (changes) => {
    await saveDraft(data, 'shop', version, { ...draft, ...changes });
    return readFileSync(path, 'utf8');
  };
  return { data, folder, path, draft, save };
}

test.each([
  ['no file', undefined, '', 'rules:\n  - drop: 5XX\n'],
  ['no rules and no last line end', '# Ours\nid: "001"', '', '# Ours\nid: "001"\nrules:\n  - drop: 5XX\n'],
  [
    'comments around',
    `rules:  # in order\n  # why\n  - drop: 9XX\n  # - drop: 8XX\n\n# The vendor\n${FETCH}`,
    '# why\n- drop: 9XX\n# - drop: 8XX',
    `rules:  # in order\n  - drop: 5XX\n\n# The vendor\n${FETCH}`,
  ],
  ['a list at the margin', 'rules:\n- drop: 9XX\nid:   001\n', '- drop: 9XX', 'rules:\n  - drop: 5XX\nid:   001\n'],
  ['a list in brackets', 'rules: [{drop: 9XX}]\nid: 001\n', '[{drop: 9XX}]', 'rules:\n  - drop: 5XX\nid: 001\n'],
  [
    'Notepad’s habits',
    '\ufeffrules:\r\n  - drop: 9XX\r\ntitle: É\r\n',
    '- drop: 9XX',
    '\ufeffrules:\r\n  - drop: 5XX\r\ntitle: É\r\n',
  ],
  ['markers and a margin', '---\n  id: 001\n...\n', '', '---\n  id: 001\n  rules:\n    - drop: 5XX\n...\n'],
  ['a wrong rule', 'rules:\n  - dorp: 9XX\n', '- dorp: 9XX', 'rules:\n  - drop: 5XX\n'],
])('in a profile with %s, only the rules are shown and replaced', async (_, before, shown, after) => {
  const { draft, save } = await opened(before);
  expect(draft).toEqual({ rules: shown, checks: '' });
  expect(await save({ rules: '- drop: 5XX\r\n' })).toBe(after);
});

test('an example pasted with its heading is taken, and a part that is emptied goes', async () => {
  const { save } = await opened('rules:\n  - drop: 9XX\n');
  expect(await save({ rules: '', checks: 'checks:\n  - require: 245$a' })).toBe(
    'rules:\nchecks:\n\n    - require: 245$a\n',
  );
});

test.each([
  ['- drop: 9XX\n- dorp: 5XX', /^line 2 of the rules: "dorp" is no key here/],
  ['- drop: 9XX\nfetch:\n  url: https://other.example/', /^line 2 of the rules/],
  ['- drop: 9XX\rtitle: Other', /^line 2 of the rules/],
  ['- drop: 9XX\n---\ntitle: Other', /^line 2 of the rules/],
  ['- set: 500$a\n  to: *address', /^line 2 of the rules: .* alias/],
  ['- set: 500$a\n  to: &address Other', /would change other keys/],
])('%j is refused, and the file stays', async (rules, reason) => {
  const before = `${FETCH}rules:\n  - drop: 9XX\ntitle: *address\n`;
  const { save, path, folder } = await opened(before);
  await expect(save({ rules })).rejects.toThrow(reason);
  expect([readFileSync(path, 'utf8'), readdirSync(folder)]).toEqual([before, ['shop.yaml']]);
});

test('a file that has changed or appeared since it was opened is not overwritten', async () => {
  for (const { save, path, folder } of [await opened('id: 001\n'), await opened()]) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(path, '# new\nid: 001\n');
    await expect(save({ rules: '- drop: 9XX' })).rejects.toThrow('has changed since');
    expect(readFileSync(path, 'utf8')).toBe('# new\nid: 001\n');
  }
});

test('a link stays a link, and its file keeps its permissions', async () => {
  const { data, folder } = await opened('');
  const [real, link] = [join(data, 'kept.yaml'), join(folder, 'linked.yaml')];
  writeFileSync(real, 'id: 001\n');
  chmodSync(real, 0o640);
  symlinkSync(real, link);
  await saveDraft(data, 'Linked', (await openProfile(data, 'Linked')).version, { rules: '- drop: 9XX', checks: '' });
  expect([lstatSync(link).isSymbolicLink(), statSync(real).mode & 0o777]).toEqual([true, 0o640]);
  expect(readFileSync(real, 'utf8')).toBe('id: 001\nrules:\n  - drop: 9XX\n');
});

test("a source's name does not lead out of the folder", async () => {
  await expect(openProfile(temporaryFolder(), '../publish')).rejects.toThrow('cannot have a profile');
});
