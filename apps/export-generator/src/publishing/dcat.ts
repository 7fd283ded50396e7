import { quoted } from '@accession/records';
import { nTriplesOf } from '../dumps/terms.ts';
import { type About, type Dump, type Manifest, MEDIA_TYPES } from './manifest.ts';

const PREFIXES = `@prefix dcat: <http://www.w3.org/ns/dcat#> .
@prefix dct: <http://purl.org/dc/terms/> .
@prefix foaf: <http://xmlns.com/foaf/0.1/> .
@prefix spdx: <http://spdx.org/rdf/terms#> .
@prefix vcard: <http://www.w3.org/2006/vcard/ns#> .
@prefix void: <http://rdfs.org/ns/void#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
`;

/** DCAT-AP 3. With no `base` its IRIs are relative, so that it is right wherever the folder is served. */
export function describeInDcat(fileBase: string, { created, dumps, about = {} }: Manifest): string {
  const { base, contact, title = fileBase, description = `The latest dumps of ${title}.` } = about;
  const publisher = quoted(about.publisher ?? (base ? new URL(base).hostname : `The publisher of ${title}`));
  const part = (name: string): string => iri(`${base ? addressOf(`${fileBase}-dcat.ttl`, about) : ''}#${name}`);
  const shared = [
    `dct:title ${quoted(title)}`,
    `dct:description ${quoted(description)}`,
    `dct:publisher ${part('publisher')}`,
    `dct:modified "${created}"^^xsd:dateTime`,
  ];
  const catalog = [
    'a dcat:Catalog',
    ...shared,
    ...licenceOf(about),
    ...(base ? [`foaf:homepage ${iri(base)}`] : []),
    `dcat:dataset ${part('dataset')}`,
  ];
  const dataset = [
    'a dcat:Dataset, void:Dataset',
    ...shared,
    ...(contact ? [`dcat:contactPoint ${part('contact')}`] : []),
    ...dumps
      .filter(({ extension }) => extension === 'ttl')
      .flatMap(({ entities, triples, name }) => [
        `void:entities ${entities}`,
        `void:triples ${triples}`,
        `void:dataDump ${iri(addressOf(name, about))}`,
      ]),
    ...dumps.map(({ extension }) => `dcat:distribution ${part(extension)}`),
  ];
  const card = [
    'a vcard:Kind, vcard:Organization',
    `vcard:fn ${publisher}`,
    `vcard:hasEmail ${iri(`mailto:${contact}`)}`,
  ];
  return [
    PREFIXES,
    statements(part('catalog'), catalog),
    statements(part('dataset'), dataset),
    statements(part('publisher'), ['a foaf:Agent', `foaf:name ${publisher}`]),
    ...(contact ? [statements(part('contact'), card)] : []),
    ...dumps.map((dump) => statements(part(dump.extension), distribution(dump, fileBase, created, about))),
  ].join('\n');
}

/** A portal may show its copy for longer than a dump is kept, so the address for access is the one that stays. */
function distribution(dump: Dump, fileBase: string, created: string, about: About): string[] {
  const checksum = `spdx:algorithm spdx:checksumAlgorithm_sha256 ; spdx:checksumValue "${dump.sha256}"^^xsd:hexBinary`;
  const address = iri(addressOf(dump.name, about));
  return [
    'a dcat:Distribution',
    `dct:title ${quoted(dump.name)}`,
    `dct:issued "${created}"^^xsd:dateTime`,
    ...licenceOf(about),
    `dcat:accessURL ${iri(addressOf(`${fileBase}-latest.${dump.extension}`, about))}`,
    `dcat:downloadURL ${address}`,
    `dcat:mediaType <https://www.iana.org/assignments/media-types/${MEDIA_TYPES[dump.extension]}>`,
    `dcat:byteSize "${dump.bytes}"^^xsd:nonNegativeInteger`,
    `spdx:checksum [ a spdx:Checksum ; ${checksum} ]`,
  ];
}

function licenceOf({ license }: About): string[] {
  return license ? [`dct:license ${iri(license)}`] : [];
}

function addressOf(name: string, { base }: About): string {
  return (base ? `${base}exports/` : '') + encodeURIComponent(name);
}

function iri(value: string): string {
  return nTriplesOf({ type: 'uri', value });
}

function statements(subject: string, properties: readonly string[]): string {
  return `${subject} ${properties.join(' ;\n  ')} .\n`;
}
