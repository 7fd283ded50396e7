import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readSettings } from '@accession/config';
import { onTestFinished, vi } from 'vitest';
import { embedded, marc } from '../../../apps/importer/test/embedded.ts';
import { notePublishing } from '../src/editions.ts';
import { OaiProvider, oaiSettings } from '../src/index.ts';

export { marc, withMethods } from '../../../apps/importer/test/embedded.ts';

const realNow = Date.now;

export const deletion = (id) => marc(id, `Book ${id}`, { status: 'd' });
export const books = (...ids) => ids.map((id) => marc(String(id), `Book ${id}`));
export const texts = (xml, name) =>
  [...xml.matchAll(new RegExp(`<${name}(?: [^>]*)?>([^<]*)<`, 'g'))].map(([, text]) => text);
export const errorIn = (xml) => /<error code="(\w+)"/.exec(xml)?.[1];

/** Each header as the end of its identifier, after a minus if it is deleted. */
export function headersIn(xml) {
  const found = xml.matchAll(/<header( status="deleted")?><identifier>oai:[^:]+:([^<]+)/g);
  return [...found].map(([, isDeleted, id]) => (isDeleted ? `-${id}` : id));
}

/** A provider beside an importer. Its clock goes on by `clock.step` at each request, so that no test waits for it. */
export async function repository(env = {}) {
  const importer = await embedded(env);
  const { jobs, catalogue, log } = importer;
  const data = importer.settings.ACCESSION_DATA;
  const settings = readSettings(oaiSettings, [env, { ACCESSION_DATA: data }]);
  const clock = { ahead: 0, step: 1000 };
  const spy = vi.spyOn(Date, 'now').mockImplementation(() => realNow() + clock.ahead);
  onTestFinished(() => spy.mockRestore());

  const start = (adapters = {}, patienceMs = 60_000) => {
    const started = new OaiProvider({ jobs, catalogue: async () => catalogue, log, ...adapters }, settings, patienceMs);
    onTestFinished(() => started.close());
    return started;
  };
  let provider = start();
  const answer = (query, asked = provider) => {
    clock.ahead += clock.step;
    return asked.answer(new URLSearchParams(query));
  };
  const ask = async (query) => (await answer(query)).xml;
  async function harvest(given = {}) {
    const { verb = 'ListRecords' } = given;
    const pages = [await ask({ verb, metadataPrefix: 'marc21', ...given })];
    const token = () => texts(pages.at(-1), 'resumptionToken')[0];
    while (token()) pages.push(await ask({ verb, resumptionToken: token() }));
    const xml = pages.join('');
    return { pages, xml, headers: headersIn(xml), date: texts(xml, 'responseDate')[0] };
  }
  const file = join(data, 'config', 'publish.yaml');
  mkdirSync(join(data, 'config'));

  return {
    ...importer,
    clock,
    start,
    answer,
    ask,
    harvest,
    file,
    publish(given = {}) {
      const all = { sources: 'all', base: 'https://data.example.org/', contact: 'data@example.org', ...given };
      writeFileSync(file, JSON.stringify(all));
    },
    /** As the commands that load do first. */
    note() {
      clock.ahead += clock.step;
      return notePublishing(jobs, settings, new AbortController().signal);
    },
    async restart({ losesIndex = false, adapters = {}, patienceMs = undefined } = {}) {
      await provider.close();
      if (losesIndex) rmSync(join(data, 'state', 'oai'), { recursive: true, force: true });
      provider = start(adapters, patienceMs);
    },
  };
}
