import { type Catalogue, triplesOf, UNCHANGED } from '@accession/catalogue';
import { MARCXML_CLOSING, MARCXML_OPENING, recordFromText, toMarcXml, toTurtle } from '@accession/records';
import type { DumpWriter } from '../publishing/dump-writer.ts';
import type { Draft } from '../publishing/export-folder.ts';
import type { ExportSettings } from '../settings.ts';
import { csvLine } from './csv.ts';
import type { Dumper } from './dumper.ts';
import { RECORD_COLUMNS, recordRow } from './record-row.ts';

/** Every record: in Turtle, as a row of CSV, and in MARCXML if it is MARC. */
export function wholeCatalogue(
  catalogue: Catalogue,
  settings: Pick<ExportSettings, 'CSV_ESCAPE_FORMULAS'>,
  signal: AbortSignal,
): Dumper {
  return {
    check: async () => {},

    revision: async () => `whole catalogue ${await catalogue.revision()} ${settings.CSV_ESCAPE_FORMULAS}`,

    async write(draft: Draft): Promise<void> {
      const [revision, counted] = [await catalogue.revision(), await catalogue.count()];
      const written = await writeRecords(catalogue, draft, settings.CSV_ESCAPE_FORMULAS, signal);
      // While records come and go there is no one right number. `records` then vouches for those that stay.
      if (written === counted || (await catalogue.revision()) !== revision) return;
      if ((await catalogue.count()) !== counted) return;
      throw new Error(`the catalogue counts ${counted} records, but gave ${written}: nothing was published`);
    },

    // Records leave a catalogue only by deletions that someone asked for.
    doubtAboutEmpty: async () =>
      (await catalogue.revision()) === UNCHANGED
        ? 'there is no export configuration, and nothing was ever imported'
        : undefined,
  };
}

async function writeRecords(
  catalogue: Catalogue,
  draft: Draft,
  escapeFormulas: boolean,
  signal: AbortSignal,
): Promise<number> {
  const [turtle, csv] = [await draft.open('ttl'), await draft.open('csv')];
  let xml: DumpWriter | undefined;
  csv.add(csvLine(RECORD_COLUMNS, false));
  for await (const held of catalogue.records()) {
    signal.throwIfAborted();
    const record = recordFromText(held, held.text);
    const triples = triplesOf(held.source, record);
    turtle.addEntity(toTurtle(triples), triples.length);
    csv.addEntity(csvLine(recordRow(held.source, record, triples), escapeFormulas));
    if (record.format === 'marc') {
      xml ??= (await draft.open('xml')).add(MARCXML_OPENING);
      xml.addEntity(toMarcXml(record.data));
    }
    for (const writer of draft.writers) if (writer.isFull) await writer.flush();
  }
  xml?.add(MARCXML_CLOSING);
  return csv.entities;
}
