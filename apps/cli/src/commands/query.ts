import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { catalogueSettings, openCatalogue, RequestRefused, type Results, select } from '@accession/catalogue';
import { readSettings, UsageError } from '@accession/config';
import { dataFolder } from '@accession/disk';
import { cellOf } from '@accession/export-generator';
import { csvLine } from '@accession/records';
import { EXIT, withAdapters } from '@accession/service';
import type { Command } from '../command.ts';
import { commandSettings, openingFor } from '../command.ts';
import { escapeControls, print, tableLines } from '../output/print.ts';

export const query: Command<{ readonly csv?: true }> = ({ operands: [text = ''], flags, layers, signal }) =>
  withAdapters(async (keep) => {
    const settings = readSettings({ ...commandSettings, ...catalogueSettings }, layers);
    const { root, state } = dataFolder(settings.ACCESSION_DATA);
    if (!settings.MU_SPARQL_ENDPOINT && !existsSync(state)) {
      throw new UsageError(`${root} holds no catalogue: name the data folder with --data`);
    }
    const catalogue = await keep(openCatalogue(settings, openingFor(settings, signal)));
    const show = flags.json ? printSparqlJson : flags.csv ? printCsv : printTable;
    await show(select(catalogue, text, { signal })).catch((error: unknown) => {
      throw error instanceof RequestRefused ? new UsageError(error.message) : error;
    });
    return EXIT.ok;
  });

/** The result as rows of cells, a piece at a time. The first row holds the names of the variables. */
async function* cellsOf(pieces: AsyncIterable<Results>): AsyncIterable<(readonly string[])[]> {
  let header: (readonly string[])[] | undefined;
  for await (const { variables, rows } of pieces) {
    header ??= [variables];
    if (rows.length > 0) yield [...header.splice(0), ...rows.map((row) => variables.map((name) => cellOf(row[name])))];
  }
  yield header ?? [];
}

async function printTable(pieces: AsyncIterable<Results>): Promise<void> {
  for await (const rows of cellsOf(pieces)) {
    await print(tableLines(rows.map((cells) => cells.map(escapeControls))));
  }
}

async function printCsv(pieces: AsyncIterable<Results>): Promise<void> {
  for await (const rows of cellsOf(pieces)) {
    if (!process.stdout.write(rows.map((cells) => csvLine(cells, true)).join(''))) await once(process.stdout, 'drain');
  }
}

/** SPARQL 1.1 Query Results JSON, with a row a line. */
async function printSparqlJson(pieces: AsyncIterable<Results>): Promise<void> {
  let [line, separator] = ['', ''];
  for await (const { variables, rows } of pieces) {
    line ||= `{"head": {"vars": ${JSON.stringify(variables)}}, "results": {"bindings": [`;
    for (const row of rows) {
      await print([line + separator]);
      [line, separator] = [JSON.stringify(row), ','];
    }
  }
  await print([line, ']}}']);
}
