import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { AllProfiles, profileFolder, readProfile, SourceWaits } from '../src/index.ts';

test('only the profiles whose files have changed are read again', async () => {
  const data = mkdtempSync(join(tmpdir(), 'profiles-'));
  onTestFinished(() => rmSync(data, { recursive: true }));
  const path = (name) => join(profileFolder(data), name);
  mkdirSync(profileFolder(data), { recursive: true });
  for (const name of 'abcd') writeFileSync(path(`${name}.yaml`), 'title: First');
  const profiles = new AllProfiles(data);
  const before = await profiles.read();

  writeFileSync(path('b.yaml'), 'title: Second');
  writeFileSync(path('c.yml'), 'title: Twin');
  rmSync(path('d.yaml'));
  const [a, b, c, ...rest] = await profiles.read();
  expect(a).toBe(before[0]);
  expect(b.profile).toMatchObject({ title: 'Second' });
  expect(c.profile).toBeInstanceOf(SourceWaits);
  expect(rest).toEqual([]);
});

test('a profile is parsed again only when its bytes have changed', async () => {
  const data = mkdtempSync(join(tmpdir(), 'profiles-'));
  onTestFinished(() => rmSync(data, { recursive: true }));
  mkdirSync(profileFolder(data), { recursive: true });
  const readAfterWriting = (text) => {
    writeFileSync(join(profileFolder(data), 'a.yaml'), text);
    return readProfile(data, 'a');
  };
  expect(await readAfterWriting('title: One')).toBe(await readAfterWriting('title: One'));
  await expect(readAfterWriting('titel: Two')).rejects.toThrow(SourceWaits);
  expect(await readAfterWriting('title: Two')).toMatchObject({ title: 'Two' });
});
