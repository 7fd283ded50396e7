import { labelledUnicode } from '../labels.ts';
import type { MarcRecord, Subfield } from '../marc-record.ts';

const MARCXML_NAMESPACE = 'http://www.loc.gov/MARC21/slim';
export const MARCXML_OPENING = `<?xml version="1.0" encoding="UTF-8"?>\n<collection xmlns="${MARCXML_NAMESPACE}">\n`;
export const MARCXML_CLOSING = '</collection>\n';

// A parser turns a bare CR into LF, hence the reference.
const ESCAPES: Readonly<Record<string, string>> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  '\r': '&#13;',
};
const SPECIAL = /[&<>"\r\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/;
const EVERY_SPECIAL = new RegExp(SPECIAL, 'g');

/** One `record` element and a line end, to stand between `MARCXML_OPENING` and `MARCXML_CLOSING`. */
export function toMarcXml(record: MarcRecord): string {
  return written(record, (subfield) =>
    subfield.code.length > 1 ? { code: '?', value: `${subfield.code}=${subfield.value}` } : subfield,
  );
}

/** The same with MarcXchange's long subfield codes as they came, which MARCXML's schema does not allow. */
export function toExactMarcXml(record: MarcRecord): string {
  return written(record, (subfield) => subfield);
}

function written(record: MarcRecord, fitted: (subfield: Subfield) => Subfield): string {
  const { leader, fields } = labelledUnicode(record);
  let xml = `<record>\n  <leader>${escaped(leader)}</leader>\n`;
  for (const field of fields) {
    if ('value' in field) {
      xml += `  <controlfield tag="${field.tag}">${escaped(field.value)}</controlfield>\n`;
      continue;
    }
    xml += `  <datafield tag="${field.tag}" ind1="${character(field.ind1)}" ind2="${character(field.ind2)}">\n`;
    for (const subfield of field.subfields) {
      const { code, value } = fitted(subfield);
      xml += `    <subfield code="${character(code)}">${escaped(value)}</subfield>\n`;
    }
    xml += '  </datafield>\n';
  }
  return `${xml}</record>\n`;
}

/** Readers let in no character that XML forbids. Should one come by another way, the dump is still XML. */
function escaped(text: string): string {
  return SPECIAL.test(text) ? text.replace(EVERY_SPECIAL, (found) => ESCAPES[found] ?? '\ufffd') : text;
}

/** The same, and quicker for the usual indicators and codes. */
function character(text: string): string {
  const code = text.length === 1 ? text.charCodeAt(0) : 0;
  return code === 0x20 || (code >= 0x30 && code <= 0x39) || (code >= 0x61 && code <= 0x7a) ? text : escaped(text);
}
