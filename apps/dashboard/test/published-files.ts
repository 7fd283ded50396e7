import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openCatalogue } from '@accession/catalogue';
import { recordText } from '@accession/records';

export const scope = (sources, hide = [], except = []) => ({ sources, except, hide });

export function publish({ config }, text) {
  mkdirSync(config, { recursive: true });
  writeFileSync(join(config, 'publish.yaml'), text);
}

/** An export as it lies on a disk with no symbolic links. Each of its dumps holds the same text. */
export function addExport({ exports }, stamp, scope, text) {
  mkdirSync(exports, { recursive: true });
  const write = (suffix, content) => writeFileSync(join(exports, `catalogue-${suffix}`), content);
  const dumps = ['ttl', 'csv', 'xml'].map((extension) => {
    for (const name of [stamp, 'latest']) write(`${name}.${extension}`, text);
    return { name: `catalogue-${stamp}.${extension}`, extension, bytes: Buffer.byteLength(text), entities: 1 };
  });
  write('dcat.ttl', `<#ttl> <http://www.w3.org/ns/dcat#downloadURL> <${dumps[0].name}> .\n`);
  const manifest = JSON.stringify({ created: '2026-03-01T00:00:00.000Z', scope, dumps });
  for (const name of [stamp, 'latest']) write(`${name}.json`, manifest);
}

/** A MARC record with a title in 245 and a subject in 650. */
export async function addRecord({ settings, opening }, source, id, title, subject) {
  const field = (tag, value) => ({ tag, ind1: '0', ind2: '0', subfields: [{ code: 'a', value }] });
  const fields = [{ tag: '001', value: id }, field('245', title), field('650', subject)];
  const after = recordText({ format: 'marc', id, data: { leader: '00000nam a2200000 a 4500', fields } });
  const catalogue = await openCatalogue(settings, { ...opening, patienceMs: 30_000 });
  await catalogue.restore(source, [{ format: 'marc', id, before: null, after }]).finally(() => catalogue.close());
}
