import { TextDecoder } from 'node:util';
import { peek } from './peek.ts';
import type { Head } from './reader.ts';

/** The bytes are not text in the encoding that the entry states. The message is fit to be a reason. */
export class UndecodableText extends Error {}

const DECLARED = /^\s*<\?xml\s[^>]*?encoding\s*=\s*["']([^"']+)["']/;
const DECLARATION_BYTES = 256;

/** What an entry says of itself, by a byte order mark or an XML declaration. Otherwise it is UTF-8. */
function statedEncoding(start: Uint8Array): string {
  const text = Buffer.from(start.subarray(0, DECLARATION_BYTES)).toString('latin1');
  if (/^(\xff\xfe|<\0\?\0)/.test(text)) return 'utf-16le';
  if (/^(\xfe\xff|\0<\0\?)/.test(text)) return 'utf-16be';
  const declared = DECLARED.exec(text)?.[1]?.toLowerCase() ?? 'utf-8';
  // A declaration that could be read byte by byte is not in UTF-16, whatever it says, and ASCII is part of UTF-8.
  return /^(utf-?(8|16)|(us-)?ascii)/.test(declared) ? 'utf-8' : declared;
}

function decoderFor(encoding: string, fatal: boolean): TextDecoder {
  try {
    return new TextDecoder(encoding, { fatal });
  } catch {
    throw new UndecodableText(`the declared encoding "${encoding}" is not known: save the file as UTF-8`);
  }
}

/** Programs write UTF-8 under an old declaration, and every byte of that is also valid Latin-1. */
export function checkDeclaration({ bytes, text }: Head): void {
  const encoding = statedEncoding(bytes);
  if (encoding.startsWith('utf-') || !/[^\0-\x7f]/.test(text) || text.includes('\ufffd')) return;
  throw new UndecodableText(`it declares the encoding "${encoding}", but its text is UTF-8: declare "UTF-8"`);
}

/** Never fails, so it serves only to tell a format. */
export function roughText(start: Uint8Array): string {
  const encoding = statedEncoding(start);
  return new TextDecoder(encoding.startsWith('utf-16') ? encoding : 'utf-8').decode(start, { stream: true });
}

/** An entry's text, in pieces. Throws `UndecodableText` rather than garble it. */
export async function* textOf(source: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const { start, bytes, close } = await peek(source, DECLARATION_BYTES);
  try {
    const decoder = decoderFor(statedEncoding(start), true);
    for await (const piece of bytes) {
      const text = decoded(decoder, piece);
      if (text !== '') yield text;
    }
    decoded(decoder, undefined);
  } finally {
    await close();
  }
}

function decoded(decoder: TextDecoder, piece: Uint8Array | undefined): string {
  try {
    return decoder.decode(piece, { stream: piece !== undefined });
  } catch {
    throw new UndecodableText(`the text is not valid ${decoder.encoding.toUpperCase()}: save the file as UTF-8`);
  }
}

/** The same as UTF-8. What cannot be decoded comes out as bytes that are no UTF-8, and so costs just its record. */
export async function* utf8Of(source: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const { start, bytes, close } = await peek(source, DECLARATION_BYTES);
  try {
    const decoder = decoderFor(statedEncoding(start), false);
    let mark = start.toString('latin1', 0, 3) === '\xef\xbb\xbf' ? 3 : 0;
    for await (const piece of bytes) {
      yield decoder.encoding === 'utf-8' ? piece.subarray(mark) : spoiled(decoder.decode(piece, { stream: true }));
      mark = 0;
    }
  } finally {
    await close();
  }
}

function spoiled(text: string): Buffer {
  const bytes = Buffer.from(text);
  for (let at = bytes.indexOf('\ufffd'); at >= 0; at = bytes.indexOf('\ufffd', at)) bytes.fill(0xff, at, at + 3);
  return bytes;
}
