import { TextDecoder } from 'node:util';
import { peek } from './peek.ts';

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
    if (fatal) throw new UndecodableText(`the declared encoding "${encoding}" is not known: save the file as UTF-8`);
    return new TextDecoder();
  }
}

/** Never fails, so it serves only to tell a format. */
export function roughText(start: Uint8Array): string {
  return decoderFor(statedEncoding(start), false).decode(start, { stream: true });
}

async function* decoded(bytes: AsyncIterable<Uint8Array>, encoding: string): AsyncGenerator<string> {
  const decoder = decoderFor(encoding, true);
  const decode = (piece?: Uint8Array): string => {
    try {
      return decoder.decode(piece, { stream: piece !== undefined });
    } catch {
      throw new UndecodableText(`the text is not valid ${encoding.toUpperCase()}: save the file as UTF-8`);
    }
  };
  for await (const piece of bytes) {
    const text = decode(piece);
    if (text !== '') yield text;
  }
  decode();
}

/** An entry's text, in pieces. Throws `UndecodableText` rather than garble it. */
export async function* textOf(source: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const { start, bytes, close } = await peek(source, DECLARATION_BYTES);
  try {
    yield* decoded(bytes, statedEncoding(start));
  } finally {
    await close();
  }
}

/** The same as UTF-8. What is said to be UTF-8 already is not checked, so that a bad byte can cost just its record. */
export async function* utf8Of(source: AsyncIterable<Uint8Array>): AsyncGenerator<Buffer> {
  const { start, bytes, close } = await peek(source, DECLARATION_BYTES);
  try {
    const encoding = statedEncoding(start);
    if (encoding !== 'utf-8') {
      for await (const text of decoded(bytes, encoding)) yield Buffer.from(text);
      return;
    }
    let mark = start.toString('latin1', 0, 3) === '\xef\xbb\xbf' ? 3 : 0;
    for await (const piece of bytes) {
      yield Buffer.from(piece.buffer, piece.byteOffset + mark, piece.length - mark);
      mark = 0;
    }
  } finally {
    await close();
  }
}
