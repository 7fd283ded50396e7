import { namespaceOn, type Server, startProxy, startServer } from '@accession/testing/standalone';
import { AwsClient } from 'aws4fetch';
import type { Activity } from '../faults/moments.ts';
import type { Link, Stores } from './stores.ts';

const PLACES = { mongodb: 'jobs', rabbitmq: 'queue', virtuoso: 'catalogue', minio: 'storage' } as const;
const LOOK_MS = 5;

export type Servers = { readonly [Name in keyof typeof PLACES]: Server<Name> };

export const SERVER_NAMES = Object.keys(PLACES) as (keyof Servers)[];

export async function startServers(): Promise<Servers> {
  return Object.fromEntries(await Promise.all(SERVER_NAMES.map(async (name) => [name, await startServer(name)])));
}

export async function stopServers(servers: Servers): Promise<void> {
  await Promise.all(Object.values(servers).map((server) => server.stop()));
}

/** A new database, graph and buckets on servers that stay up between rounds. */
export async function distributedStores(servers: Servers, activity: Activity): Promise<Stores> {
  const { database } = await namespaceOn('mongodb', servers.mongodb);
  const { graph } = await namespaceOn('virtuoso', servers.virtuoso);
  const buckets = {
    archive: await namespaceOn('minio', servers.minio),
    query: await namespaceOn('minio', servers.minio),
  };

  const links: Link[] = [];
  const through = async (name: keyof Servers): Promise<string> => {
    const proxy = await startProxy(servers[name].url);
    links.push({ name, place: PLACES[name], server: servers[name], proxy });
    return proxy.url;
  };
  const env = {
    MONGO_URI: await through('mongodb'),
    MONGO_DATABASE: database,
    AMQP_URL: await through('rabbitmq'),
    MU_SPARQL_ENDPOINT: await through('virtuoso'),
    CATALOGUE_GRAPH: graph,
    JOBS_GRAPH: `${graph}-tasks`,
    FILES_GRAPH: `${graph}-tasks`,
    S3_ENDPOINT: await through('minio'),
    S3_ACCESS_KEY_ID: servers.minio.accessKeyId,
    S3_SECRET_ACCESS_KEY: servers.minio.secretAccessKey,
    ARCHIVE_S3_BUCKET: buckets.archive.bucket,
    QUERY_S3_BUCKET: buckets.query.bucket,
  };
  const timers = links.map((link) => noteTraffic(link, activity));

  return {
    env,
    ledgerEnv: { MONGO_URI: servers.mongodb.url, MONGO_DATABASE: database },
    links,
    async select(query) {
      const headers = { accept: 'application/sparql-results+json' };
      return textOf(await fetch(`${servers.virtuoso.url}?${new URLSearchParams({ query })}`, { headers }));
    },
    async files(name) {
      const client = new AwsClient({ ...servers.minio, service: 's3', retries: 0 });
      const get = (path: string): Promise<string> =>
        client.fetch(`${servers.minio.url}/${buckets[name].bucket}${path}`).then(textOf);
      const keys = (await get('?list-type=2')).match(/(?<=<Key>)[^<]+/g) ?? [];
      return new Map(await Promise.all(keys.map(async (key) => [key, await get(`/${key}`)] as const)));
    },
    async close() {
      for (const timer of timers) clearInterval(timer);
      for (const { proxy } of links) await proxy.close();
    },
  };
}

function noteTraffic({ proxy, place }: Link, activity: Activity): NodeJS.Timeout {
  let sent = 0;
  return setInterval(() => {
    if (proxy.bytes().toServer > sent) activity.note(place);
    sent = proxy.bytes().toServer;
  }, LOOK_MS);
}

async function textOf(response: Response): Promise<string> {
  const text = await response.text();
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}: ${text}`);
  return text;
}
