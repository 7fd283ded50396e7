import { fileURLToPath } from 'node:url';
import { installation } from './accession.ts';
import { HAS_SERVERS, onServers } from './places.ts';

/** A small file with invented text, made after a fault of real feeds. */
export const input = (name) => fileURLToPath(new URL(`inputs/${name}`, import.meta.url));

/** Each gives an installation of its own. */
export const PLACES = [
  { place: 'with no server', isThere: true, install: async () => installation() },
  {
    place: 'on the servers',
    isThere: HAS_SERVERS,
    async install() {
      const { jobs, queue, catalogue } = await onServers();
      return installation({ ...jobs, ...queue, ...catalogue });
    },
  },
];

/** A record in MarcEdit's text format. `type` is leader/05-07. */
export function mrk(id, title, { type = 'nam', agency = '', changed = '' } = {}) {
  const lines = [
    `=LDR  00000${type} a2200000 i 4500`,
    `=001  ${id}`,
    agency && `=003  ${agency}`,
    changed && `=005  ${changed}`,
    title && `=245  00$a${title}`,
  ];
  return `${lines.filter(Boolean).join('\n')}\n\n`;
}

export function marcXml(id, title) {
  return `<record xmlns="http://www.loc.gov/MARC21/slim"><leader>00000nam a2200000 i 4500</leader>
    <controlfield tag="001">${id}</controlfield>
    <datafield tag="245" ind1="0" ind2="0"><subfield code="a">${title}</subfield></datafield></record>`;
}

/** The titles in a dump of MARCXML, sorted. */
export const titlesIn = ({ xml = '' }) =>
  [...xml.matchAll(/tag="245"[^>]*>\s*<subfield code="a">([^<]*)/g)].map(([, title]) => title).sort();

/** Each outcome of a job, like "updated 1001". */
export async function outcomesOf({ json }, { id }) {
  return (await json('outcomes', id)).outcomes.map((outcome) => `${outcome.status} ${outcome.id}`);
}
