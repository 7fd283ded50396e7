import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** Keeps what is posted to it. While `status` is 0 it never answers. */
export async function startWebhook(status = 200) {
  const server = createServer(async (request, response) => {
    webhook.messages.push(await json(request));
    if (webhook.status) response.writeHead(webhook.status, { Location: '/elsewhere' }).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const webhook = {
    status,
    url: `http://127.0.0.1:${server.address().port}/services/SECRET`,
    messages: [],
    texts: () => webhook.messages.map(({ text }) => text),
  };
  return webhook;
}
