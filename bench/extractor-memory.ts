// Queues large deliveries of each kind with the built extractor, and prints its time and peak memory. Each is
// also queued at a tenth of its size: ten times the input should take ten times as long, in the same memory.
// It needs `zip`, and about 15 GB of disk. Name some kinds to run only those.
import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { toIso2709 } from '@accession/records';
import { measureApp, newFolder, report, reportRatio } from './parts/measure.ts';

const ID = '000000000';
const NOTE = 'Compiled from the oral poetry of Karelia and Finland by Elias Lönnrot, 1835.';
const DCT = 'http://purl.org/dc/terms/';

const field = (tag: string, value: string) => ({ tag, ind1: ' ', ind2: ' ', subfields: [{ code: 'a', value }] });
const fields = [{ tag: '001', value: ID }, field('245', 'Kalevala'), ...Array(21).fill(field('500', NOTE))];
const written = toIso2709({ leader: '00000nam a2200000 i 4500', fields });
const MARC = written.kind === 'written' ? Buffer.from(written.bytes).toString() : '';

const work = (n: number): string => `https://example.org/work/${(n * 2_654_435_761) % 2 ** 32}`;
const marc = (n: number): string => MARC.replace(ID, String(n).padStart(ID.length, '0'));
const turtle = (n: number): string =>
  `<${work(n)}> <${DCT}title> "Kalevala ${n}"@fi ; <${DCT}description> "${NOTE}" ;
    <${DCT}creator> [ <${DCT}title> "Lönnrot, Elias" ] ; <${DCT}relation> <${work(n + 1)}> .\n`;
const rdfXml = (n: number): string =>
  `<rdf:Description rdf:about="${work(n)}"><title xml:lang="fi">Kalevala ${n}</title><description>${NOTE}</description>
    <creator rdf:parseType="Resource"><title>Lönnrot, Elias</title></creator></rdf:Description>\n`;
const jsonLd = (n: number): string =>
  `${n ? ',' : ''}${JSON.stringify({ '@id': work(n), title: `Kalevala ${n}`, description: NOTE, creator: { title: 'Lönnrot, Elias' } })}\n`;

function bareFile(record: (n: number) => string, opening = '', closing = '') {
  function* pieces(records: number): Generator<string> {
    yield opening;
    for (let first = 0; first < records; first += 1000) {
      yield Array.from({ length: 1000 }, (_, n) => record(first + n)).join('');
    }
    yield closing;
  }
  return (path: string, records: number): Promise<void> => writeFile(path, pieces(records));
}

async function zipOfSmallEntries(path: string, records: number): Promise<void> {
  const folder = `${path}.entries`;
  mkdirSync(folder);
  for (let n = 0; n < records; n += 1) writeFileSync(join(folder, `${n}`), n % 2 ? turtle(n) : marc(n));
  execFileSync('zip', ['-qr1', path, '.'], { cwd: folder });
  rmSync(folder, { recursive: true });
}

const RDF_OPENING = `<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="${DCT}">`;
const KINDS = {
  marc: { records: 1_000_000, write: bareFile(marc) },
  turtle: { records: 1_000_000, write: bareFile(turtle) },
  'rdf-xml': { records: 300_000, write: bareFile(rdfXml, RDF_OPENING, '</rdf:RDF>') },
  'json-ld': { records: 300_000, write: bareFile(jsonLd, `{"@context": {"@vocab": "${DCT}"}, "@graph": [`, ']}') },
  entries: { records: 200_000, write: zipOfSmallEntries },
};

async function queue(kind: keyof typeof KINDS, records: number): Promise<number> {
  const folder = newFolder();
  try {
    const path = join(folder, 'delivery.data');
    await KINDS[kind].write(path, records);
    const size = (statSync(path).size / 1e6).toFixed(0);
    const measured = await measureApp('extractor', ['--records', '--data', join(folder, 'data'), path]);
    report(`${kind}, ${records} records, ${size} MB`, measured);
    return measured.seconds;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const named = process.argv.slice(2);
for (const kind of (named.length > 0 ? named : Object.keys(KINDS)) as (keyof typeof KINDS)[]) {
  const tenth = await queue(kind, KINDS[kind].records / 10);
  reportRatio('ratio of the times', (await queue(kind, KINDS[kind].records)) / tenth);
}
