import { serveSettings } from '../../apps/cli/src/serving/settings.ts';
import { pipelineSettings } from '../../apps/cli/src/settings.ts';
import { serviceSettings as dashboardSettings } from '../../apps/dashboard/src/index.ts';
import { serviceSettings as exportSettings } from '../../apps/export-generator/src/index.ts';
import { extractorSettings } from '../../apps/extractor/src/index.ts';
import { fetcherSettings, fetchSettings } from '../../apps/fetcher/src/index.ts';
import { forwarderSettings } from '../../apps/forwarder/src/index.ts';
import { importerSettings } from '../../apps/importer/src/index.ts';
import { stasherSettings } from '../../apps/stasher/src/index.ts';
import type { Schema, Setting } from '../../packages/config/src/index.ts';
import { recordLoadSettings } from '../../packages/melinda/src/index.ts';
import { section, table } from './markdown.ts';

const runSettings = { ...pipelineSettings, ...recordLoadSettings };

/** By who reads them. */
export const SCHEMAS: Readonly<Record<string, Schema>> = {
  fetcher: fetcherSettings,
  extractor: extractorSettings,
  importer: importerSettings.catalogue,
  'importer for record-load-api': importerSettings['record-load-api'],
  'export-generator': exportSettings,
  stasher: stasherSettings,
  forwarder: forwarderSettings,
  dashboard: dashboardSettings,
  run: runSettings,
  fetch: { ...runSettings, ...fetchSettings },
  serve: { ...dashboardSettings, ...runSettings, ...serveSettings },
};

const LIMIT = /^(MAX_|SPARQL_MAX_)/;
const SECTIONS = {
  'Several services': undefined,
  Fetcher: 'fetcher',
  Extractor: 'extractor',
  Importer: 'importer',
  'Export generator': 'export-generator',
  Stasher: 'stasher',
  Dashboard: 'dashboard',
};
const SERVICES: readonly (string | undefined)[] = Object.values(SECTIONS);

/** One setting, as each of its readers has it. Two settings of one name differ in what is said about them. */
interface Row {
  readonly name: string;
  readonly about: string;
  readonly readers: Map<string, Setting<unknown>>;
}

export function settingsSections(): string[] {
  const rows = allRows();
  const limits = rows.filter(({ name }) => LIMIT.test(name));
  const others = rows.filter((row) => !limits.includes(row));
  const sectionOf = (title: string, own: readonly Row[]): string =>
    section(`## ${title}`, table(['setting', 'meaning', 'default', 'read by'], own.map(cellsOf)));
  return [
    ...Object.entries(SECTIONS).map(([title, service]) =>
      sectionOf(
        title,
        others.filter((row) => onlyServiceOf(row) === service),
      ),
    ),
    sectionOf('Limits', limits),
  ];
}

/** The source of the list by which any one program knows the settings of all. */
export function settingNamesSource(): string {
  const settings = Object.values(SCHEMAS).flatMap((schema) => Object.entries(schema));
  const names = new Set(settings.flatMap(([name, { aliases = [] }]) => [name, ...aliases]));
  const lines = [...names].sort().map((name) => `  '${name}',\n`);
  return `// Made from the schemas by \`pnpm run reference\`.\nexport const SETTING_NAMES: readonly string[] = [\n${lines.join('')}];\n`;
}

function allRows(): Row[] {
  const rows = new Map<string, Row>();
  for (const [reader, schema] of Object.entries(SCHEMAS)) {
    for (const [name, setting] of Object.entries(schema)) {
      const row = rows.get(`${name} ${setting.about}`) ?? { name, about: setting.about, readers: new Map() };
      rows.set(`${name} ${setting.about}`, row);
      row.readers.set(reader, setting);
    }
  }
  return [...rows].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, row]) => row);
}

/** A setting that only the commands read goes with the service's setting of that name. */
function onlyServiceOf({ name, readers }: Row): string | undefined {
  const among = (names: string[]): string[] => programsOf(names).filter((program) => SERVICES.includes(program));
  const own = among([...readers.keys()]);
  const services = own.length > 0 ? own : among(Object.keys(SCHEMAS).filter((reader) => SCHEMAS[reader]?.[name]));
  return services.length === 1 ? services[0] : undefined;
}

function programsOf(readers: readonly string[]): string[] {
  return [...new Set(readers.map((reader) => reader.replace(/ .*/, '')))];
}

function cellsOf({ name, about, readers }: Row): string[] {
  const [first] = readers.values();
  const { aliases = [], value, example } = first as Setting<unknown>;
  const takes = `Takes ${value.expected.replace(/ to 2147483647$/, ' up')}${example === undefined ? '' : `, like \`${example}\``}.`;
  const programs = programsOf([...readers.keys()]);
  return [
    [name, ...aliases].map((spelling) => `\`${spelling}\``).join(', '),
    value.expected === 'some text' ? about : `${about} ${takes}`,
    defaultsOf(readers),
    programs.length === programsOf(Object.keys(SCHEMAS)).length ? 'all' : programs.join(', '),
  ];
}

/** The first reader's, and then those that differ from it. */
function defaultsOf(readers: Row['readers']): string {
  const byDefault = new Map<string, string[]>();
  for (const [reader, setting] of readers) {
    const text = setting.default === undefined ? (setting.required ? 'required' : 'unset') : `\`${setting.default}\``;
    byDefault.set(text, [...(byDefault.get(text) ?? []), reader]);
  }
  return [...byDefault].map(([text, whose], index) => (index === 0 ? text : `${whose.join(', ')}: ${text}`)).join('; ');
}
