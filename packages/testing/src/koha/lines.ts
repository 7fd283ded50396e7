/* The stand-in keeps a record as lines, like `LDR 00000nam…`, `001 12` and `245 10$aTitle`, with `_` for a blank indicator. */
import { SaxesParser } from 'saxes';

const NAMESPACE = 'http://www.loc.gov/MARC21/slim';
const DOLLAR = '{dollar}';

/** Throws where the XML is broken. As in Koha, only the first record is read, and another root gives no lines. */
export function linesOf(xml: string): string[] {
  const lines: string[] = [];
  let [text, subfields, isPast] = ['', '', false];
  const parser = new SaxesParser({ xmlns: true });
  parser.on('text', (piece) => {
    text += piece;
  });
  parser.on('opentag', () => {
    text = '';
  });
  parser.on('closetag', ({ local, uri, attributes }) => {
    if (isPast || uri !== NAMESPACE) return;
    const value = (name: string): string => attributes[name]?.value.replace(' ', '_') ?? '';
    if (local === 'leader') lines.push(`LDR ${text}`);
    if (local === 'controlfield') lines.push(`${value('tag')} ${text}`);
    if (local === 'subfield') subfields += `$${value('code')}${text.replaceAll('$', DOLLAR)}`;
    if (local === 'datafield' && subfields) lines.push(`${value('tag')} ${value('ind1')}${value('ind2')}${subfields}`);
    if (local === 'datafield') subfields = '';
    isPast = local === 'record';
  });
  parser.write(xml).close();
  return lines;
}

export function xmlOf(lines: readonly string[]): string {
  const elements = lines.map((line) => {
    const [tag, text] = [line.slice(0, 3), escaped(line.slice(4))];
    if (tag === 'LDR') return `<leader>${text}</leader>`;
    if (tag < '010') return `<controlfield tag="${tag}">${text}</controlfield>`;
    const [indicators = '', ...parts] = text.split('$');
    const [first, second] = indicators.replaceAll('_', ' ');
    const subfields = parts.map(
      (part) => `<subfield code="${part[0]}">${part.slice(1).replaceAll(DOLLAR, '$$')}</subfield>`,
    );
    return `<datafield tag="${tag}" ind1="${first}" ind2="${second}">${subfields.join('')}</datafield>`;
  });
  return `<record xmlns="${NAMESPACE}">\n${elements.join('\n')}\n</record>`;
}

export function collectionOf(records: readonly (readonly string[])[]): string {
  return `<?xml version="1.0" encoding="UTF-8"?>\n<collection xmlns="${NAMESPACE}">${records.map(xmlOf).join('\n')}</collection>`;
}

function escaped(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}
