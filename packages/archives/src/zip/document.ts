import type { Seekable } from '../seekable.ts';
import { zipDirectory } from './directory.ts';

const OPEN_DOCUMENT = /^PK\x03\x04.{26}mimetype.{0,64}?application\/(vnd\.oasis\.opendocument|epub\+zip)/s;
const OFFICE_PART = /^(\[Content_Types\]\.xml$|(_rels|docProps|customXml|word|xl|ppt)\/)/;
const OFFICE_MAIN_PART = /^(word\/document\d*\.xml|xl\/workbook\.(xml|bin)|ppt\/presentation\.xml)$/;

/**
 * Whether a zip is an office document or an e-book. To its sender that is one file, and the RDF that some of them
 * hold about themselves is no record.
 */
export async function isDocument(file: Seekable, head: Buffer): Promise<boolean> {
  if (OPEN_DOCUMENT.test(head.toString('latin1'))) return true;
  let first = true;
  for await (const { fileNameRaw } of zipDirectory(file.fork())) {
    const name = fileNameRaw.toString('latin1');
    if (OFFICE_MAIN_PART.test(name)) return true;
    if (first && !OFFICE_PART.test(name)) break;
    first = false;
  }
  return false;
}
