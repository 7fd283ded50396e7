import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { join } from 'node:path';
import { makeCertificate, temporaryFolder } from '@accession/testing';
import { onTestFinished } from 'vitest';

/** Serves a folder, with a page of links at `/`. If `answer` gives something, it has dealt with the request. */
export async function startWebServer({ isSecure = false } = {}) {
  const { certificateFile: caFile, keyFile } = isSecure ? makeCertificate(temporaryFolder()) : {};
  const site = { url: '', folder: temporaryFolder(), caFile, requests: [], answer: undefined };

  const serve = (request, response) => {
    site.requests.push({ method: request.method, path: request.url, ...request.headers });
    if (site.answer?.(request, response)) return;
    const name = decodeURIComponent(new URL(request.url, site.url).pathname);
    if (name === '/') {
      return response.end(
        readdirSync(site.folder)
          .map((file) => `<a href="${encodeURIComponent(file)}">x</a>`)
          .join(''),
      );
    }
    const stats = statSync(join(site.folder, name), { throwIfNoEntry: false });
    if (!stats) return response.writeHead(404).end();
    const date = stats.mtime.toUTCString();
    const start = request.headers['if-range'] === date ? Number(/\d+/.exec(request.headers.range)[0]) : 0;
    const range = start > 0 && { 'content-range': `bytes ${start}-${stats.size - 1}/${stats.size}` };
    response.writeHead(range ? 206 : 200, { 'last-modified': date, 'content-length': stats.size - start, ...range });
    response.end(readFileSync(join(site.folder, name)).subarray(start));
  };

  const server = isSecure
    ? https.createServer({ cert: readFileSync(caFile), key: readFileSync(keyFile) }, serve)
    : http.createServer(serve);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  site.url = `${isSecure ? 'https' : 'http'}://127.0.0.1:${server.address().port}`;
  return site;
}
