import { existsSync } from 'node:fs';
import { cp, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { findOnPath, INSTALLED } from '../programs.ts';
import { freePort } from './ports.ts';
import type { Recipe } from './recipe.ts';

export interface SolrAddress {
  /** `http://127.0.0.1:PORT/solr` */
  readonly url: string;
  /** An empty core with a schema like VuFind's. */
  readonly coreUrl: string;
}

export interface SolrOptions {
  /** Lets Java compile as it does in production. It then starts more slowly, and indexes faster. */
  readonly optimised?: boolean;
}

/** `vufind-stemmed` is for benchmarks: it does more of the work that VuFind's schema does for each word. */
type SchemaName = 'vufind' | 'vufind-stemmed' | 'blacklight';

const STEMMING = ['wordDelimiterGraph', 'flattenGraph', 'lowercase', 'asciiFolding', 'snowballPorter'];
const HOME = join(INSTALLED, 'solr', 'libexec', 'apache-solr');
/** The core that the guide to VuFind has its readers try on. */
const TRIAL_CORE = new URL('../../../../examples/solr/conf/', import.meta.url);
const QUICK_START = ['-XX:TieredStopAtLevel=1', '-XX:+UnlockDiagnosticVMOptions', '-XX:-BytecodeVerificationRemote'];

/** Jetty is started directly: `bin/solr` would start Java three times, and open a second port. */
export const solr: Recipe<SolrAddress, SolrOptions, Pick<SolrAddress, 'coreUrl'>> = {
  find() {
    const java = findOnPath('java');
    return java !== undefined && existsSync(join(HOME, 'server', 'start.jar')) ? [java] : undefined;
  },

  async prepare(java, folder, { optimised = false }) {
    const home = join(folder, 'home');
    await writeHome(home);
    const port = await freePort();
    const url = `http://127.0.0.1:${port}/solr`;
    const properties = Object.entries({
      'jetty.home': join(HOME, 'server'),
      'jetty.base': join(HOME, 'server'),
      'jetty.port': port,
      'solr.jetty.host': '127.0.0.1',
      'solr.install.dir': HOME,
      'solr.solr.home': home,
      'solr.log.dir': folder,
      'java.io.tmpdir': folder,
      'log4j.configurationFile': join(HOME, 'server', 'resources', 'log4j2-console.xml'),
    }).map(([name, value]) => `-D${name}=${value}`);
    const machine = [...(optimised ? [] : QUICK_START), '-XX:+UseSerialGC', '-XX:-UsePerfData', '-Xmx512m'];
    return {
      address: { url, coreUrl: `${url}/biblio` },
      command: [...java, ...machine, ...properties, '-jar', join(HOME, 'server', 'start.jar'), '--module=http'],
      async isReady() {
        const { initFailures, status } = await ask<CoreStatus>(`${url}/admin/cores?indexInfo=false`);
        const cores = Object.values(status);
        return Object.keys(initFailures).length === 0 && cores.length > 0 && cores.every(({ uptime }) => uptime);
      },
    };
  },

  reserve: async (address, namespace) => ({ coreUrl: await createCore(address, namespace, 'vufind') }),
};

interface CoreStatus {
  readonly initFailures: object;
  /** A core that is still loading has no uptime. */
  readonly status: Record<string, { readonly uptime?: number }>;
}

/** Makes an empty core, and gives its URL. */
export async function createCore({ url }: Pick<SolrAddress, 'url'>, name: string, schema: SchemaName): Promise<string> {
  await ask(`${url}/admin/cores?${new URLSearchParams({ action: 'CREATE', name, configSet: schema })}`);
  return `${url}/${name}`;
}

/** What a search finds, in the order of the ids. Only committed documents are found. */
export async function solrDocuments(coreUrl: string, q = '*:*', fl = '*'): Promise<Record<string, unknown>[]> {
  const query = new URLSearchParams({ q, fl, rows: '1000000', sort: 'id asc' });
  return (await ask<{ response: { docs: Record<string, unknown>[] } }>(`${coreUrl}/select?${query}`)).response.docs;
}

async function writeHome(home: string): Promise<void> {
  for (const [name, schema] of Object.entries(await readSchemas())) {
    const conf = join(home, 'configsets', name, 'conf');
    await cp(new URL('solrconfig.xml', TRIAL_CORE), join(conf, 'solrconfig.xml'));
    await writeFile(join(conf, 'schema.xml'), schema);
  }
  await cp(join(home, 'configsets', 'vufind'), join(home, 'biblio'), { recursive: true });
  await writeFile(join(home, 'biblio', 'core.properties'), 'name=biblio\n');
  await writeFile(join(home, 'solr.xml'), '<solr><metrics enabled="false"/></solr>\n');
}

async function readSchemas(): Promise<Record<SchemaName, string>> {
  const read = (name: string): Promise<string> => readFile(new URL(`solr/${name}.xml`, import.meta.url), 'utf8');
  const vufind = await readFile(new URL('schema.xml', TRIAL_CORE), 'utf8');
  const stemmed = vufind
    .replace('<filter name="lowercase"/>', STEMMING.map((name) => `<filter name="${name}"/>`).join(''))
    .replace('</schema>', `${await read('spelling')}</schema>`);
  return { vufind, 'vufind-stemmed': stemmed, blacklight: await read('blacklight') };
}

async function ask<Answer>(url: string): Promise<Answer> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`Solr answered ${response.status}: ${await response.text()}`);
  return (await response.json()) as Answer;
}
