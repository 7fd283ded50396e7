import { readdirSync, readlinkSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { eventually, hasServer, runScript, sharedServer, startServer, temporaryFolder } from '../src/index.ts';

function processesWorkingIn(folder) {
  return readdirSync('/proc').filter((pid) => {
    try {
      return readlinkSync(`/proc/${pid}/cwd`).startsWith(folder);
    } catch {
      return false;
    }
  });
}

test.skipIf(!hasServer('rabbitmq'))('kill -9 of a test leaves no process and no file of its server', async () => {
  const TMPDIR = temporaryFolder();
  const script = fileURLToPath(new URL('hold-server.ts', import.meta.url));
  const holder = runScript(script, [], { env: { TMPDIR, TSX_DISABLE_CACHE: '1' } });
  await eventually(() => holder.stdout().startsWith('amqp://'), 110_000);
  expect(processesWorkingIn(TMPDIR).length).toBeGreaterThan(1);

  await holder.kill();
  await eventually(() => expect(processesWorkingIn(TMPDIR)).toEqual([]));
  await eventually(() => expect(readdirSync(TMPDIR).filter((name) => name.startsWith('accession'))).toEqual([]));
});

test.skipIf(!hasServer('virtuoso'))('a restarted server has the same address, options and data', async () => {
  const server = await startServer('virtuoso', { resultSetMaxRows: 2 });
  onTestFinished(() => server.stop());
  const ask = (query) =>
    fetch(server.url, { method: 'POST', body: new URLSearchParams({ query, format: 'text/csv' }) });
  await (await ask('INSERT DATA { GRAPH <urn:g> { <urn:s> <urn:p> 1, 2, 3 } }')).text();
  await server.kill();
  await expect(ask('ASK {}')).rejects.toThrow();
  await server.restart();
  expect(await (await ask('SELECT ?o FROM <urn:g> { ?s ?p ?o } ORDER BY ?o')).text()).toBe('"o"\n1\n2\n');
});

test.skipIf(!hasServer('rabbitmq'))('a shared server is one server, with a namespace for each who asks', async () => {
  const [one, other] = await Promise.all([sharedServer('rabbitmq'), sharedServer('rabbitmq')]);
  expect(one.url).toBe(other.url);
  expect(one.namespace).not.toBe(other.namespace);
});
