import { SaxesParser } from 'saxes';
import { isStray } from '../field-start.ts';
import type { Subfield } from '../marc-record.ts';
import { BadRecord, quoted, type RecordBuilder } from '../record-builder.ts';

const CHILDREN: Readonly<Record<string, readonly string[]>> = {
  '': ['record'],
  record: ['leader', 'controlfield', 'datafield'],
  datafield: ['subfield'],
};

/** CDATA and comments may hold any "&", so they are matched first. One that is never closed takes all the rest. */
const AMPERSAND = /<!\[CDATA\[.*?(?:\]\]>|$)|<!--.*?(?:-->|$)|&(?!#?\w+;)/gs;

function parser(element: string, firstLine: number): SaxesParser<{ position: false; xmlns: false }> {
  const xml = new SaxesParser({ position: false, xmlns: false } as const);
  xml.on('error', ({ message }) => {
    // The parser reads on from a bare "&" in search of a ";", and then blames what it finds there.
    for (const { 0: found, index } of element.matchAll(AMPERSAND)) {
      if (found !== '&') continue;
      const line = firstLine + element.slice(0, index).split('\n').length - 1;
      const around = quoted(element.slice(Math.max(index - 15, 0), index + 15).toWellFormed());
      throw new BadRecord(
        `the XML is not well-formed in line ${line}: ${around} has a bare "&", which must be written "&amp;"`,
      );
    }
    throw new BadRecord(
      `the XML is not well-formed in line ${firstLine + xml.line - 1}: ${message.replace(/\.$/, '')}`,
    );
  });
  return xml;
}

/** Parses one `record` element of MARCXML or MarcXchange. Only local names count, as exports get namespaces wrong. */
export function addXmlRecord(builder: RecordBuilder, element: string, firstLine: number, isDeleted: boolean): void {
  const xml = parser(element, firstLine);
  const path: string[] = [];
  let text = '';
  let subfields: Subfield[] = [];

  const onText = (piece: string): void => {
    const parent = path.at(-1) ?? '';
    if (!(parent in CHILDREN)) text += piece;
    else if (piece.trim() === '') return;
    else if (parent === 'datafield' && isStray(piece.trim())) {
      builder.repaired(`${quoted(piece.trim())} outside any subfield was dropped`);
    } else throw new BadRecord(`the text ${quoted(piece.trim())} is outside any field or subfield`);
  };
  xml.on('text', onText);
  xml.on('cdata', onText);
  xml.on('opentag', (tag) => {
    const [parent, name] = [path.at(-1) ?? '', tag.name.slice(tag.name.indexOf(':') + 1)];
    if (!CHILDREN[parent]?.includes(name)) throw misplaced(name, parent, firstLine + xml.line - 1);
    path.push(name);
    text = '';
  });
  xml.on('closetag', ({ attributes }) => {
    const name = path.pop();
    const { tag = '', ind1 = '', ind2 = '', code = '' } = attributes;
    if (name === 'subfield') subfields.push({ code, value: text });
    else if (name === 'controlfield') builder.controlField(tag, text);
    else if (name === 'leader') builder.leader(isDeleted ? markedDeleted(text, builder) : text);
    else if (name === 'datafield') {
      if (attributes.ind3?.trim()) throw new BadRecord(`field ${tag} has a third indicator: expected two`);
      builder.dataField(tag, ind1, ind2, subfields);
      subfields = [];
    }
  });
  xml.write(element).close();
}

function misplaced(name: string, parent: string, line: number): BadRecord {
  if (parent === '') return new BadRecord(`<${name}> in line ${line} has no <record> start tag before it`);
  const expected = CHILDREN[parent]?.map((child) => `<${child}>`).join(' or ') ?? `text, and then </${parent}>`;
  return new BadRecord(`<${parent}> holds <${name}> in line ${line}: expected ${expected}`);
}

function markedDeleted(leader: string, builder: RecordBuilder): string {
  const at = (leader.length === 24 ? 0 : leader.search(/\S/)) + 5;
  if (leader[at] !== 'd') builder.repaired('leader/05 was set to "d", as the OAI-PMH header says that it is deleted');
  return `${leader.slice(0, at)}d${leader.slice(at + 1)}`;
}

/** The `record` element that an SRU `recordData` element holds as a string. */
export function unpacked(element: string, firstLine: number): string {
  const xml = parser(element, firstLine);
  let text = '';
  const onText = (piece: string): void => {
    text += piece;
  };
  xml.on('text', onText);
  xml.on('cdata', onText);
  xml.write(element).close();
  return text.replace(/^\s*<\?xml[^>]*>/, '').replace(/<\/?(?:[\w.-]+:)?collection(?:\s[^<>]*)?>/g, '');
}
