import { mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { eventually } from '@accession/testing';
import { expect } from 'vitest';
import { installation } from './accession.ts';

/** `accession serve`, or the dashboard alone, on a free port. */
export async function serving({
  env = {},
  args = [],
  token = undefined,
  accession = installation(env),
  server = accession.start('serve', ...args, '--port', '0', '-DWATCH_SETTLE_SECONDS=1'),
} = {}) {
  const url = await eventually(() => /http:\S+(?=\/\n)/.exec(server.stdout())?.[0] ?? expect.fail(server.stderr()));
  const headers = token ? { authorization: `Bearer ${token}` } : {};
  const api = async (path, init) => (await fetch(`${url}/api${path}`, { headers, ...init })).json();
  const finished = (id) =>
    eventually(async () => {
      const job = await api(`/jobs/${id}`);
      return job.finished === true && job;
    });
  const taken = ({ id }) =>
    eventually(async () => {
      const upload = await api(`/uploads/${id}`);
      return upload.state !== 'waiting' && upload;
    });
  return {
    ...accession,
    server,
    url,
    api,
    finished,
    taken,
    text: async (path) => (await fetch(url + path, { headers })).text(),
    upload: async (body, query) => taken(await api(`/uploads?${new URLSearchParams(query)}`, { method: 'POST', body })),
    putInInbox(name, content) {
      const path = join(accession.data, 'inbox', name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, content);
      // A bare file in complete/ is not taken until it is a minute old.
      utimesSync(path, new Date(), new Date(Date.now() - 120_000));
    },
  };
}
