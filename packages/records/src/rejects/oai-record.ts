import { quoted, type Triple } from '../rdf/triple.ts';
import type { Original } from '../reading/parsed.ts';

const OAI_IDENTIFIER = '<urn:accession:oai-identifier>';

/**
 * A harvested record is given back with its OAI identifier, so that a later deletion still finds it once it is mended.
 * MARC gets its header again. Turtle has no headers, so there the record with this `id` gets a triple that says it.
 */
export function inOaiRecord<Kept extends Original | undefined>(
  original: Kept,
  oaiId: string | undefined,
  id?: string,
): Kept | Original {
  if (original?.syntax === 'turtle' && oaiId !== undefined && id !== undefined) {
    const line = `<${id}> ${OAI_IDENTIFIER} ${quoted(oaiId)} .\n`;
    return { ...original, bytes: Buffer.concat([original.bytes, Buffer.from(line)]) };
  }
  if (original?.syntax !== 'marcxml' || oaiId === undefined) return original;
  const identifier = oaiId.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
  const header = `<oai:header><oai:identifier>${identifier}</oai:identifier></oai:header>`;
  const opening = `<oai:record xmlns:oai="http://www.openarchives.org/OAI/2.0/">${header}<oai:metadata>\n`;
  const closing = '\n</oai:metadata></oai:record>\n';
  return { ...original, bytes: Buffer.concat([Buffer.from(opening), original.bytes, Buffer.from(closing)]) };
}

/** The identifier in such a triple, which is no part of the record. */
export function oaiIdStatedBy({ predicate, object }: Triple): string | undefined {
  return predicate === OAI_IDENTIFIER && /^".+"$/.test(object) ? JSON.parse(object) : undefined;
}
