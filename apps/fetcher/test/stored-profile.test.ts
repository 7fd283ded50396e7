import { profileFrom, readProfile } from '@accession/sources';
import { expect, test } from 'vitest';
import { libraryWith, put } from './library.ts';

const RULE = 'rules:\n  - { prefix: 856$u, with: "https://proxy.example.edu/login?url=" }\n';

test.each([
  'fetch:\n  url: https://example.org/a.mrc?token=sesame\n',
  'fetch: { oai: "https://example.org/oai?a=b&key=sesame", set: x }\n',
  'fetch:\r\n  url: >-\r\n    https://example.org/a.mrc?token=sesame\r\n  every: 0 5 * * *\r\n',
  'fetch:\n  url: "https://example.org/a.mrc?\\\n    token=sesame"\n',
  'fetch:\n  # url: https://example.org/old.mrc?token=sesame\n  url: https://example.org/a.mrc\n',
])("a job's copy of the profile %j lacks the query, and keeps its rules at their lines", async (fetch) => {
  const { data } = await libraryWith({});
  put(data, 'config/sources/vendor.yaml', fetch + RULE);
  const { stored } = await readProfile(data, 'vendor');
  expect(JSON.stringify(stored)).not.toContain('sesame');
  expect(
    stored.text
      .split('\n')
      .slice(fetch.split('\n').length - 1)
      .join('\n'),
  ).toBe(RULE);
  expect((await profileFrom(stored)).stored).toEqual(stored);
});
