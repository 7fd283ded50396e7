import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runApp, temporaryFolder } from '@accession/testing';
import { expect, test } from 'vitest';

test('a query is answered as a table, as CSV and as JSON', async () => {
  const cwd = temporaryFolder();
  const accession = (...args: string[]) => runApp('cli', args, { cwd });
  writeFileSync(join(cwd, 'pond.ttl'), '<urn:x:pond> <urn:x:name> "Walden,\\nConcord"@en .');
  expect((await accession('run', 'pond.ttl')).status).toBe(0);

  const names = 'SELECT ?s ?name { ?s ?p ?name }';
  expect((await accession('query', names)).stdout).toBe('s           name\nurn:x:pond  Walden,\\u000aConcord\n');
  expect((await accession('query', names, '--csv')).stdout).toBe('s,name\nurn:x:pond,"Walden,\nConcord"\n');
  const name = { type: 'literal', value: 'Walden,\nConcord', 'xml:lang': 'en' };
  expect(JSON.parse((await accession('query', names, '--json')).stdout)).toEqual({
    head: { vars: ['s', 'name'] },
    results: { bindings: [{ s: { type: 'uri', value: 'urn:x:pond' }, name }] },
  });

  for (const wrong of ['DELETE WHERE { ?s ?p ?o }', 'SELECT ?s { ?s']) {
    expect(await accession('query', wrong)).toMatchObject({ status: 2, stdout: '' });
  }
});

test('a query makes no data folder where there is none', async () => {
  const data = join(temporaryFolder(), 'misspelt');
  expect((await runApp('cli', ['query', 'ASK {}', '--data', data])).status).toBe(2);
  expect(existsSync(data)).toBe(false);
});
