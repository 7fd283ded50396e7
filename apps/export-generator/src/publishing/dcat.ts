import { type Dump, type Manifest, MEDIA_TYPES } from './manifest.ts';

const PREFIXES = `@prefix dcat: <http://www.w3.org/ns/dcat#> .
@prefix dct: <http://purl.org/dc/terms/> .
@prefix spdx: <http://spdx.org/rdf/terms#> .
@prefix void: <http://rdfs.org/ns/void#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
`;

/** Turtle whose IRIs are relative, so that it is right wherever the folder is served. */
export function describeInDcat(title: string, { created, dumps }: Manifest): string {
  const turtle = dumps.filter(({ extension }) => extension === 'ttl');
  const dataset = statements('<#dataset>', [
    'a dcat:Dataset, void:Dataset',
    `dct:title ${JSON.stringify(title)}`,
    `dct:description ${JSON.stringify(`The latest dumps of ${title}.`)}`,
    `dct:modified "${created}"^^xsd:dateTime`,
    ...turtle.flatMap((dump) => [
      `void:entities ${dump.entities}`,
      `void:triples ${dump.triples}`,
      `void:dataDump ${address(dump)}`,
    ]),
    ...dumps.map(({ extension }) => `dcat:distribution <#${extension}>`),
  ]);
  const catalog = statements('<#catalog>', [
    'a dcat:Catalog',
    `dct:title ${JSON.stringify(title)}`,
    'dcat:dataset <#dataset>',
  ]);
  return [PREFIXES, catalog, dataset, ...dumps.map((dump) => distribution(dump, created))].join('\n');
}

function distribution(dump: Dump, created: string): string {
  const checksum = `spdx:algorithm spdx:checksumAlgorithm_sha256 ; spdx:checksumValue "${dump.sha256}"^^xsd:hexBinary`;
  return statements(`<#${dump.extension}>`, [
    'a dcat:Distribution',
    `dct:title ${JSON.stringify(dump.name)}`,
    `dct:issued "${created}"^^xsd:dateTime`,
    `dcat:accessURL ${address(dump)}`,
    `dcat:downloadURL ${address(dump)}`,
    `dcat:mediaType <https://www.iana.org/assignments/media-types/${MEDIA_TYPES[dump.extension]}>`,
    `dcat:byteSize "${dump.bytes}"^^xsd:nonNegativeInteger`,
    `spdx:checksum [ a spdx:Checksum ; ${checksum} ]`,
  ]);
}

function address({ name }: Dump): string {
  return `<${encodeURIComponent(name)}>`;
}

function statements(subject: string, properties: readonly string[]): string {
  return `${subject} ${properties.join(' ;\n  ')} .\n`;
}
