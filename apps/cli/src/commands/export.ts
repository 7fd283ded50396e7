import { mkdir, open, realpath, rename, rm, stat } from 'node:fs/promises';
import { dirname, extname, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { counted, readSettings, UsageError } from '@accession/config';
import { sourceMeant } from '@accession/decisions';
import { dataFolder, partPathFor, removeDeadPartFiles, syncFolder, unlessAbsent } from '@accession/disk';
import {
  exportSettings,
  FILE_FORMATS,
  type FormatName,
  formatNamed,
  type Written,
  writeHeld,
} from '@accession/export-generator';
import { EXIT, withAdapters } from '@accession/service';
import { openExistingJobStore } from '@accession/stores';
import type { Command } from '../command.ts';
import { openingFor } from '../command.ts';
import { catalogueCommandSettings, openCatalogueOf } from '../open-catalogue.ts';
import { noJobsError } from '../open-job-store.ts';
import { escapeControls, print, printJson, shortPath } from '../output/print.ts';

interface Flags {
  readonly source?: readonly string[];
  readonly format?: string;
  readonly out?: string;
}

type Write = (path: string) => Promise<Written>;

const { EXPORT_WAIT_SECONDS, CSV_ESCAPE_FORMULAS } = exportSettings;
const SETTINGS = { ...catalogueCommandSettings, EXPORT_WAIT_SECONDS, CSV_ESCAPE_FORMULAS };

export const exportRecords: Command<Flags> = ({ flags, layers, signal }) =>
  withAdapters(async (keep) => {
    const out = flags.out === undefined || flags.out === '-' ? undefined : resolve(flags.out);
    const format = formatFor(flags.format, out);
    if (flags.json && !out) throw new UsageError('--json needs --out FILE, or the records would be mixed with it');
    const settings = readSettings(SETTINGS, layers);
    const opening = openingFor(settings, signal);
    const jobs = await keep(openExistingJobStore(settings, opening));
    if (!jobs) throw noJobsError(settings.ACCESSION_DATA);
    const catalogue = await keep(openCatalogueOf(jobs, settings, opening));
    if (!catalogue) throw new UsageError('no job has loaded records into the catalogue, so there are none to export');
    const sources = flags.source && sourcesMeant(flags.source, await catalogue.sources());

    const write: Write = (path) =>
      writeHeld({ ...opening, jobs, catalogue }, settings, { path, format, sources, signal });
    const written = await (out
      ? writeToFile(out, write)
      : writeToStandardOutput(dataFolder(settings.ACCESSION_DATA).scratch, write));

    const summary = summaryOf(written, format);
    if (!out) process.stderr.write(`${escapeControls(summary)}\n`);
    else if (flags.json) await printJson({ path: out, format, ...written });
    else await print([`${shortPath(out)}: ${summary}`]);
    return EXIT.ok;
  });

function formatFor(name: string | undefined, out: string | undefined): FormatName {
  const format = formatNamed(name ?? extname(out ?? ''));
  if (format) return format;
  const names = Object.keys(FILE_FORMATS).join(', ');
  if (name !== undefined) throw new UsageError(`--format is "${name}": expected one of ${names}`);
  throw new UsageError(`give --format one of ${names}, or --out a name that ends in .mrc, .xml, .mrk, .ttl or .csv`);
}

function sourcesMeant(names: readonly string[], known: readonly string[]): string[] {
  const sources = [...new Set(names.map((name) => sourceMeant(name, known)))];
  const unknown = sources.find((source) => !known.includes(source));
  if (unknown === undefined) return sources;
  throw new UsageError(`the catalogue has no source "${unknown}"; "accession sources" lists them`);
}

/** A file that is there already stays until the new one is whole, and hands its permissions on. */
async function writeToFile(out: string, write: Write): Promise<Written> {
  const earlier = await stat(out).catch(unlessAbsent);
  if (earlier && !earlier.isFile()) {
    throw new UsageError(
      `${out} is a folder, a pipe or a device: give --out a file, or leave it out to print the records`,
    );
  }
  const path = earlier ? await realpath(out) : out;
  return withPartFile(dirname(path), earlier?.mode, async (part) => {
    const written = await write(part);
    await rename(part, path);
    await syncFolder(dirname(path));
    return written;
  });
}

/** Nothing is printed until all has been written, since what went down a pipe cannot be taken back. */
function writeToStandardOutput(scratch: string, write: Write): Promise<Written> {
  return withPartFile(scratch, undefined, async (part) => {
    const written = await write(part);
    const file = await open(part);
    // The process ends at once if its reader closes the pipe, as `head` does.
    await rm(part);
    await pipeline(file.createReadStream(), process.stdout, { end: false });
    return written;
  });
}

async function withPartFile(folder: string, mode: number | undefined, work: Write): Promise<Written> {
  await mkdir(folder, { recursive: true });
  await removeDeadPartFiles(folder);
  const part = partPathFor(folder);
  try {
    await (await open(part, 'wx', mode && mode | 0o200)).close();
    return await work(part);
  } finally {
    await rm(part, { force: true });
  }
}

function summaryOf({ records, leftOut }: Written, format: FormatName): string {
  const summary = `${counted(records, 'record')} as ${FILE_FORMATS[format].title}`;
  if (leftOut === 0) return summary;
  return `${summary}; ${counted(leftOut, 'RDF record was', 'RDF records were')} left out, which only turtle and csv can hold`;
}
