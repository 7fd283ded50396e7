import { MARCXML_CLOSING, MARCXML_OPENING, toIso2709, toMarcXml } from '../../src/index.ts';

const marcInJson = ({ leader, fields }) => ({
  leader,
  fields: fields.map(({ tag, value, ind1, ind2, subfields }) => ({
    [tag]: value ?? { ind1, ind2, subfields: subfields.map((s) => ({ [s.code]: s.value })) },
  })),
});

function aleph({ leader, fields }, index) {
  const line = (tag, content) => `${String(index + 1).padStart(9, '0')} ${tag.padEnd(5)} L ${content}\n`;
  const lines = fields.map((f) =>
    f.subfields
      ? line(f.tag + f.ind1 + f.ind2, f.subfields.map((s) => `$$${s.code}${s.value}`).join(''))
      : line(f.tag, f.value.replaceAll(' ', '^')),
  );
  return line('FMT', 'BK') + line('LDR', leader.replaceAll(' ', '^')) + lines.join('');
}

function mrk({ leader, fields }) {
  const blanks = (text) => text.replaceAll(' ', '\\');
  const escaped = (text) => text.replace(/[${}]/g, (c) => ({ $: '{dollar}', '{': '{lcub}', '}': '{rcub}' })[c]);
  const lines = fields.map((f) =>
    f.subfields
      ? `=${f.tag}  ${blanks(f.ind1 + f.ind2)}${f.subfields.map((s) => `$${s.code}${escaped(s.value)}`).join('')}\r\n`
      : `=${f.tag}  ${blanks(f.value)}\r\n`,
  );
  return `=LDR  ${leader}\r\n${lines.join('')}`;
}

const format = (syntax, one, opening = '', separator = '', closing = '') => {
  const join = (parts) =>
    Buffer.concat(
      [opening, ...parts.flatMap((p, n) => (n ? [separator, p] : [p])), closing].map((p) => Buffer.from(p)),
    );
  const parts = (records) => records.map((record, index) => Buffer.from(one(record, index)));
  return { syntax, parts, join, write: (records) => join(parts(records)) };
};

export const FORMATS = {
  'ISO 2709': format('iso2709', (record) => toIso2709(record).bytes),
  MARCXML: format('marcxml', toMarcXml, MARCXML_OPENING, '', MARCXML_CLOSING),
  'MARC-in-JSON lines': format('marc-json', (record) => JSON.stringify(marcInJson(record)), '', '\n', '\n'),
  'an indented MARC-in-JSON array': format(
    'marc-json',
    (r) => JSON.stringify(marcInJson(r), null, 2),
    '[\n',
    ',\n',
    '\n]',
  ),
  'a NatLibFi JSON array': format('marc-json', (record) => JSON.stringify(record), '[', ',', ']'),
  'Aleph Sequential': format('aleph-sequential', aleph),
  'MarcEdit text': format('mrk', mrk, '', '\r\n'),
};
