import { type Field, type MarcRecord, type Subfield, toMarcXml } from '@accession/records';
import { SaxesParser } from 'saxes';

/** A bare record, since Koha reads no more than one. */
export function recordXml(record: MarcRecord): string {
  const element = toMarcXml(record).replace('<record>', '<record xmlns="http://www.loc.gov/MARC21/slim">');
  return `<?xml version="1.0" encoding="UTF-8"?>\n${element}`;
}

/** The reverse of `recordXml`. */
export function recordIn(xml: string): MarcRecord {
  const [record] = recordsIn(xml) ?? [];
  if (!record) throw new TypeError('expected a record in MARCXML');
  return record;
}

/**
 * The records in one of Koha's answers, or `undefined` if that is not MARCXML. The readers of deliveries cannot serve
 * here: they repair records, and the library's own fields must go back to Koha just as they came.
 */
export function recordsIn(xml: string): MarcRecord[] | undefined {
  const records: MarcRecord[] = [];
  let [root, leader, text] = ['', '', ''];
  let fields: Field[] = [];
  let subfields: Subfield[] = [];
  const parser = new SaxesParser({ xmlns: true });
  const onText = (piece: string): void => {
    text += piece;
  };
  parser.on('text', onText);
  parser.on('cdata', onText);
  parser.on('opentag', ({ local }) => {
    root ||= local;
    text = '';
  });
  parser.on('closetag', ({ local, attributes }) => {
    const attribute = (name: string): string => attributes[name]?.value || ' ';
    if (local === 'leader') leader = text;
    else if (local === 'controlfield') fields.push({ tag: attribute('tag'), value: text });
    else if (local === 'subfield') subfields.push({ code: attribute('code'), value: text });
    else if (local === 'datafield') {
      fields.push({ tag: attribute('tag'), ind1: attribute('ind1'), ind2: attribute('ind2'), subfields });
      subfields = [];
    } else if (local === 'record') {
      records.push({ leader: leader.padEnd(24), fields });
      [leader, fields] = ['', []];
    }
  });
  try {
    parser.write(xml.trim()).close();
  } catch {
    return undefined;
  }
  return root === 'record' || root === 'collection' ? records : undefined;
}
