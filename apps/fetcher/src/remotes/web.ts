import { unescape as decodeLeniently } from 'node:querystring';
import { formatBytes, readSecret, UsageError } from '@accession/config';
import { type HttpAnswer, HttpClient, shown } from '../http-client.ts';
import { readCaFile } from './certificates.ts';
import { type Link, linksIn } from './links.ts';
import { filterFor, lastPart } from './names.ts';
import { Refused, type Remote, type RemoteFile, type RemoteOptions, type Transfer } from './remote.ts';

interface WebFile extends RemoteFile {
  /** What `If-Range` takes. */
  readonly validator?: string | undefined;
}

const AS_STORED = { 'accept-encoding': 'identity' };
const MOST_PAGE_BYTES = 16 << 20;
const GONE = [404, 410];
const WORTH_ANOTHER_TRY = [408, 425, 429];

export async function httpClientFor({
  keys,
  configFolder,
  ...options
}: Omit<RemoteOptions, 'isIgnored'>): Promise<HttpClient> {
  const [password, ca] = [await readSecret(keys, configFolder), await readCaFile(keys, configFolder)];
  return new HttpClient({ ...options, url: keys.url, password, ca });
}

export async function openWeb(options: RemoteOptions): Promise<Remote> {
  const { url, links } = options.keys;
  const http = await httpClientFor(options);
  const fits = filterFor(links ?? [], options.isIgnored);

  return {
    async list() {
      if (!links) {
        const name = lastPart(decodeLeniently(new URL(url).pathname)) || 'download';
        return [await look(http, { key: name, name, address: url })];
      }
      const page = requireSuccess(await http.get(url), url);
      const files: RemoteFile[] = [];
      for (const link of linksIn(await textOf(page), page.url, fits)) files.push(await look(http, link));
      return files;
    },
    async look(file) {
      const now = await look(http, file);
      return now.fault ? undefined : now;
    },
    async read(file, start) {
      const transfer = await read(http, file, start);
      // A linked file keeps the name by which it was chosen, since the profile's `files` may rely on that name too.
      return links ? { ...transfer, name: undefined } : transfer;
    },
    close: () => {},
  };
}

async function look(http: HttpClient, { key, otherKey, name, address }: Link): Promise<WebFile> {
  let answer = await http.head(address, AS_STORED);
  // Signed links and small servers refuse HEAD, or answer it with a length of 0.
  if (answer.status !== 200 || answer.headers['content-length'] === '0') {
    answer.discard();
    answer = await http.get(address, AS_STORED);
  }
  answer.discard();
  if (GONE.includes(answer.status)) return { key, name, address, fault: describeStatus(answer, address) };

  const { etag, 'last-modified': date, 'content-length': length, ...others } = requireSuccess(answer, address).headers;
  const size = length === undefined || others['content-encoding'] ? undefined : Number(length);
  return {
    ...{ key, otherKey, name, address, size },
    modifiedAt: Date.parse(date ?? '') || undefined,
    version: etag || date ? `${size} ${date} ${etag}` : undefined,
    validator: etag?.startsWith('"') ? etag : date,
  };
}

async function read(http: HttpClient, file: WebFile, wanted: number): Promise<Transfer> {
  const { address, validator } = file;
  const range = wanted > 0 && validator && { range: `bytes=${wanted}-`, 'if-range': validator };
  const answer = await http.get(address, { ...AS_STORED, ...range });
  const { status, headers, body, showsCuts } = answer;
  const isRest = headers['content-range']?.startsWith(`bytes ${wanted}-`) && !headers['content-encoding'];
  if (range && (status === 416 || (status === 206 && !isRest))) {
    answer.discard();
    return read(http, file, 0);
  }
  if (!range || status !== 206) requireSuccess(answer, address);
  return { start: status === 206 ? wanted : 0, body, showsCuts, name: nameIn(answer, file) };
}

/** An address like `/export?id=7` or `/latest` does not say what kind of file it gives. */
function nameIn({ headers, url }: HttpAnswer, { name }: RemoteFile): string | undefined {
  const given = /filename\*?=(?:utf-8'[^']*')?(?:"([^"]+)"|([^";]+))/i.exec(headers['content-disposition'] ?? '');
  const better = given?.[1] ?? given?.[2] ?? (name.includes('.') ? undefined : url.pathname);
  return (better && lastPart(decodeLeniently(better)).trim()) || undefined;
}

function requireSuccess(answer: HttpAnswer, address: string): HttpAnswer {
  const { status } = answer;
  if (status === 200) return answer;
  answer.discard();
  const message = describeStatus(answer, address);
  if (status === 401) throw new UsageError(`${message}: check the user in the url, and the password`);
  throw status >= 500 || WORTH_ANOTHER_TRY.includes(status) ? new Error(message) : new Refused(message);
}

function describeStatus({ status }: HttpAnswer, address: string): string {
  return `${shown(address)} answered with status ${status}`;
}

async function textOf({ body, url, headers }: HttpAnswer): Promise<string> {
  const pieces: Buffer[] = [];
  let size = 0;
  for await (const piece of body) {
    size += piece.length;
    if (size > MOST_PAGE_BYTES) {
      throw new Refused(`${shown(url)} is larger than ${formatBytes(MOST_PAGE_BYTES)}, the most for a page of links`);
    }
    pieces.push(piece);
  }
  const isLatin = /charset="?(iso-8859-1|windows-1252)"?$/i.test(headers['content-type'] ?? '');
  return Buffer.concat(pieces).toString(isLatin ? 'latin1' : 'utf8');
}
