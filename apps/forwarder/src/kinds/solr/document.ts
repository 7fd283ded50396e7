import { isUnimarc, type MarcRecord, toMarcXml } from '@accession/records';
import type { Outgoing } from '../../kind.ts';
import { BLACKLIGHT } from './mapping/blacklight.ts';
import { searchableText } from './mapping/derived.ts';
import { type Mapping, RecordView } from './mapping/record-view.ts';
import { underMarc21Tags } from './mapping/unimarc.ts';
import { VUFIND } from './mapping/vufind.ts';

/**
 * `sourceField` holds the source's name, and tells our documents from all others. Both stock schemas take it as a
 * dynamic field.
 */
const PROGRAMS = {
  vufind: { mapping: VUFIND, sourceField: 'accession_source_str', marc: 'fullrecord', words: 'allfields' },
  blacklight: { mapping: BLACKLIGHT, sourceField: 'accession_source_ssi', marc: 'marc_ss', words: 'all_text_timv' },
};

export const SOURCE_FIELDS = Object.values(PROGRAMS).map(({ sourceField }) => sourceField);

type SolrDocument = Record<string, string | string[]>;

/** The program's mapping sees a UNIMARC record under MARC 21's tags. The user's `own` fields see it as it is. */
export function documentMaker(program: keyof typeof PROGRAMS, own: Mapping = {}): (record: Outgoing) => SolrDocument {
  const { mapping, sourceField, marc, words } = PROGRAMS[program];
  const whole: Mapping = { [marc]: (view) => standaloneXml(view.marc), [words]: (view) => searchableText(view.marc) };
  const ofRecord = Object.entries({ ...whole, ...own });
  const ofMarc21 = Object.entries(mapping).filter(([name]) => !Object.hasOwn(own, name));

  return ({ id, source, record }) => {
    const document: SolrDocument = { id, [sourceField]: source };
    const fill = (fields: typeof ofRecord, view: RecordView): void => {
      for (const [name, extract] of fields) {
        const found = extract(view);
        if (found?.length) document[name] = found;
      }
    };
    const view = new RecordView(record);
    fill(ofMarc21, isUnimarc(record) ? new RecordView(underMarc21Tags(record)) : view);
    fill(ofRecord, view);
    return document;
  };
}

/** Blacklight's reader finds no record outside the namespace. */
function standaloneXml(record: MarcRecord): string {
  return `<record xmlns="http://www.loc.gov/MARC21/slim">${toMarcXml(record).slice('<record>'.length)}`;
}
