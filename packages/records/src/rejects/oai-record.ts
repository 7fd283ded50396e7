import type { Original } from '../reading/parsed.ts';

/** A harvested MARC record is given back with its OAI-PMH header, so that a later deletion still finds it once it is mended. */
export function inOaiRecord<Kept extends Original | undefined>(
  original: Kept,
  oaiId: string | undefined,
): Kept | Original {
  if (original?.syntax !== 'marcxml' || oaiId === undefined) return original;
  const identifier = oaiId.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
  const header = `<oai:header><oai:identifier>${identifier}</oai:identifier></oai:header>`;
  const opening = `<oai:record xmlns:oai="http://www.openarchives.org/OAI/2.0/">${header}<oai:metadata>\n`;
  const closing = '\n</oai:metadata></oai:record>\n';
  return { ...original, bytes: Buffer.concat([Buffer.from(opening), original.bytes, Buffer.from(closing)]) };
}
