import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { commandLine, EXIT_MEANINGS, SERVICES } from '../../apps/cli/src/command-line.ts';
import { code, codeBlock, section, table } from './markdown.ts';

type Command = ReturnType<typeof commandLine>;
type Option = Command['options'][number];

/** Where each command is explained. */
const EXPLAINED_IN: Readonly<Record<string, string>> = {
  run: '[Loading deliveries](loading.md)',
  fetch: '[Fetching](fetching.md) and [Harvesting](harvesting.md)',
  reapply: '[Changing a profile](profiles.md#changing-a-profile)',
  remove: '[Removing a source](sources.md#removing-a-source)',
  send: '[Destinations](destinations.md)',
  serve: '[The dashboard](dashboard.md) and [The inbox](inbox.md)',
  inspect: '[Inspecting a file](inspecting.md)',
  sources: '[Listing the sources](sources.md#listing-the-sources)',
  find: '[Searching](searching.md)',
  duplicates: '[Searching](searching.md)',
  jobs: '[Seeing what happened](jobs.md#seeing-what-happened)',
  outcomes: '[Seeing what happened](jobs.md#seeing-what-happened)',
  trace: '[Seeing what happened](jobs.md#seeing-what-happened)',
  changes: '[What jobs changed](exporting.md#what-jobs-changed)',
  export: '[All held records](exporting.md#all-held-records)',
  undo: '[Undoing a job](jobs.md#undoing-a-job)',
  prune: '[Freeing disk space](jobs.md#freeing-disk-space)',
  abort: '[Stopping a job](jobs.md#stopping-a-job)',
  check: '[Checking and rebuilding](stores.md)',
  rebuild: '[Checking and rebuilding](stores.md)',
  query: '[The catalogue](catalogue.md)',
  fetcher: '[Fetching](fetching.md)',
  extractor: '[The extractor](extractor.md)',
  importer: '[The importer](importer.md)',
  'export-generator': '[The export generator](export-generator.md)',
  stasher: '[The stasher](stasher.md)',
  forwarder: '[Destinations](destinations.md)',
  dashboard: '[The dashboard](dashboard.md)',
};

export function commandsSections(): string[] {
  const all = commandLine(async () => {}).commands;
  const services = all.filter((command) => SERVICES.some(({ name }) => name === command.name()));
  const commands = all.filter((command) => !services.includes(command));
  const isCommon = ({ flags }: Option): boolean =>
    commands.every(({ options }) => options.some((option) => option.flags === flags));
  const commonFlags = (commands[0]?.options ?? []).filter(isCommon);

  return [
    overview(commands),
    section('## Flags of every command', flagTable(commonFlags)),
    section('## Exit status', table(['status', 'meaning'], Object.entries(EXIT_MEANINGS))),
    ...commands.map((command) =>
      section(
        `## ${command.name()}`,
        codeBlock(`accession ${command.name()} ${command.usage()}`),
        introduction(command),
        flagTable(command.options.filter((option) => !isCommon(option))),
      ),
    ),
    section('## Services', 'Each of these commands runs one service on its own, as [the stack](stack.md) does.'),
    ...services.map((service) => section(`### ${service.name()}`, introduction(service), codeBlock(helpOf(service)))),
  ];
}

function overview(commands: readonly Command[]): string {
  const rows = commands.map((command) => [`[${code(command.name())}](#${command.name()})`, command.description()]);
  return table(['command', 'use it to'], rows);
}

function introduction(command: Command): string {
  const [about, page] = [command.description(), EXPLAINED_IN[command.name()]];
  if (!page) throw new Error(`add the page that explains "${command.name()}" to EXPLAINED_IN`);
  return `${about.charAt(0).toUpperCase()}${about.slice(1)}. See ${page}.`;
}

function flagTable(options: readonly Option[]): string {
  const rows = options.map(({ flags, description, argChoices, mandatory }) => {
    const choices = argChoices ? `; one of ${argChoices.map(code).join(', ')}` : '';
    return [code(flags), `${description}${choices}${mandatory ? '; required' : ''}`];
  });
  return table(['flag', 'meaning'], rows);
}

/** A service defines its flags only when it is started, so it is asked for them. */
function helpOf(service: Command): string {
  const args = ['--import', 'tsx', 'apps/cli/src/bin.ts', service.name(), '--help'];
  const cwd = fileURLToPath(new URL('../..', import.meta.url));
  return execFileSync(process.execPath, args, { cwd, encoding: 'utf8' });
}
