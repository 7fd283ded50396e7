import { type Catalogue, RequestRefused, Selector } from '@accession/catalogue';
import { UsageError } from '@accession/config';
import type { Logger } from '@accession/logger';
import { covers, type Scope } from '@accession/publishing';
import type { Configuration, CsvExport } from '../configuration/configuration.ts';
import type { Draft } from '../publishing/export-folder.ts';
import type { ExportSettings } from '../settings.ts';
import { type View, viewOf } from './configured-view.ts';
import type { Dumper } from './dumper.ts';
import { writeRows } from './query-rows.ts';
import { writeTypes } from './types.ts';

/** A store that stays away for longer fails the export, which is better than unfinished files that wait for it. */
const PATIENCE_MS = 5000;

/** The Turtle of `type-export.json` and the CSV of `csv-export.sparql`. */
export function configured(
  configuration: Configuration,
  { catalogue, log }: { readonly catalogue: Catalogue; readonly log: Logger },
  asked: Scope,
  settings: ExportSettings,
  signal: AbortSignal,
): Dumper {
  const { csv, types } = configuration;
  // A source may get its graph while the export waits for a job.
  const look = (): Promise<View> => viewOf(configuration, catalogue, settings.CATALOGUE_GRAPH, asked);
  const selectorOf = ({ store }: Pick<View, 'store'>, stop: AbortSignal): Selector =>
    new Selector(store, { signal: stop, sleepMs: settings.SLEEP_INTERVAL, patienceMs: PATIENCE_MS });
  const selector = selectorOf({ store: catalogue.sparql }, signal);
  return {
    async check(): Promise<void> {
      const ask = (place: string, query: string): Promise<unknown> =>
        catalogue.sparql.query(query, { signal }).catch((error: unknown) => {
          throw error instanceof RequestRefused ? new UsageError(`${place}: ${error.message}`) : error;
        });
      if (csv) await ask(csv.file, csv.query.withoutRows());
      for (const { place, prologue, pattern } of types ?? []) {
        await ask(place, `${prologue}SELECT ?resource WHERE { ${pattern} } LIMIT 0`);
      }
    },

    // The store may have other writers, and a filter may depend on the day.
    revision: async () => null,

    async write(draft: Draft): Promise<Scope> {
      const view = await look();
      for (const warning of await emptyGraphs(selector, csv)) log.warn(warning);
      const options = {
        batchSize: settings.EXPORT_TTL_BATCH_SIZE,
        escapeFormulas: settings.CSV_ESCAPE_FORMULAS,
        scratch: draft.folder,
      };
      const [turtle, table] = [types && (await draft.open('ttl')), csv && (await draft.open('csv'))];
      await sideBySide(signal, (stop) => {
        const both = selectorOf(view, stop);
        return [
          types && turtle && writeTypes(both, types, turtle, options),
          csv && table && writeRows(both, csv.query, table, options),
        ];
      });
      if (!covers(asked, view.scope)) log.warn(`the configured dumps are private: ${view.excess}`);
      return view.scope;
    },

    doubtAboutEmpty: async () => (await emptyGraphs(selector, csv)).join('; ') || 'nothing matches its configuration',
  };
}

/** The first failure stops the other work, and is thrown once all has ended, so that nothing writes afterwards. */
async function sideBySide(
  signal: AbortSignal,
  begin: (stop: AbortSignal) => (Promise<void> | undefined)[],
): Promise<void> {
  const failure = new AbortController();
  const work = begin(AbortSignal.any([signal, failure.signal]));
  await Promise.all(work.map((one) => one?.catch((error: unknown) => failure.abort(error))));
  failure.signal.throwIfAborted();
}

async function emptyGraphs(selector: Selector, csv: CsvExport | undefined): Promise<string[]> {
  if (!csv) return [];
  const warnings: string[] = [];
  for (const graph of csv.query.graphs) {
    const { rows } = await selector.request(csv.query.probing(graph));
    if (rows.length === 0) warnings.push(`the graph ${graph}, which ${csv.file} reads, holds nothing`);
  }
  return warnings;
}
