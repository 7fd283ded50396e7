import { formatCount, readSettings } from '@accession/config';
import { dataFolder } from '@accession/disk';
import { EXIT, withAdapters } from '@accession/service';
import { overviewOfSources, type SourceOverview } from '@accession/sources';
import { openExistingJobStore, requireNoJobStore } from '@accession/stores';
import type { Command } from '../command.ts';
import { openingFor } from '../command.ts';
import { catalogueCommandSettings, openCatalogueOf } from '../open-catalogue.ts';
import { localTime, print, printJson, tableLines } from '../output/print.ts';

const HEADINGS = ['SOURCE', 'RECORDS', 'LAST DELIVERY', 'TITLE'];
const FETCH_HEADINGS = ['LAST FETCH', 'NEXT FETCH'];

export const sources: Command = ({ flags, layers, signal }) =>
  withAdapters(async (keep) => {
    const settings = readSettings(catalogueCommandSettings, layers);
    const [data, opening] = [settings.ACCESSION_DATA, openingFor(settings, signal)];
    const jobs = await keep(openExistingJobStore(settings, opening));
    if (!jobs) await requireNoJobStore(data);
    const catalogue = jobs && (await keep(openCatalogueOf(jobs, settings, opening)));
    const all = await overviewOfSources({ jobs, catalogue }, data);

    if (flags.json) await printJson({ sources: all });
    else if (all.length === 0) await print([`${dataFolder(data).root} has no source yet`]);
    else await print(linesOf(all));
    return EXIT.ok;
  });

function linesOf(all: readonly SourceOverview[]): string[] {
  const problems = all.flatMap(({ name, problems }) => problems.flatMap((one) => `${name}: ${one}`.split('\n')));
  const isAnyFetched = all.some(({ lastFetch, nextFetch }) => lastFetch || nextFetch);
  const rowOf = (cells: string[], ofFetching: string[]): string[] =>
    cells.toSpliced(-1, 0, ...(isAnyFetched ? ofFetching : []));
  const rows = [rowOf(HEADINGS, FETCH_HEADINGS), ...all.map((one) => rowOf(cellsOf(one), fetchCellsOf(one)))];
  return [...tableLines(rows), ...(problems.length > 0 ? ['', ...problems] : [])];
}

function fetchCellsOf({ lastFetch: last, nextFetch: next }: SourceOverview): string[] {
  return [last ? `${localTime(last.at)}${last.error ? '  failed' : ''}` : '', next ? localTime(next) : ''];
}

function cellsOf({ name, records, lastDelivery: last, title }: SourceOverview): string[] {
  return [name, formatCount(records), last ? `${localTime(last.at)}  ${last.name}` : 'none', title ?? ''];
}
