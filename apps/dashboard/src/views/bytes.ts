import { isUtf8 } from 'node:buffer';
import { html } from 'hono/html';
import type { Html } from './layout.ts';

const MOST_BYTES = 20_000;

/** In bytes that are read as Latin-1: plain text, what has the shape of a character in UTF-8, or any other byte. */
const PIECE = /[\t\n\r -~]+|[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|./gs;

/** ISO 2709's separators become line breaks and dollar signs, as cataloguers know them. */
const SEPARATORS: Readonly<Record<string, string>> = { '\x1d': '\n', '\x1e': '\n', '\x1f': ' $' };

/** A record that could not be read. What is no text in UTF-8 shows as the values of its bytes. */
export function byteExcerpt(bytes: Uint8Array): Html {
  const pieces = Buffer.from(bytes.subarray(0, MOST_BYTES)).toString('latin1').match(PIECE) ?? [];
  const shown = pieces.map(textOrValues);
  return html`
    ${shown.some((piece) => typeof piece !== 'string') && html`<p class="quiet">Each marked byte is no text in UTF-8, and shows as its value in hexadecimal.</p>`}
    <pre class="card">${shown}${bytes.length > MOST_BYTES && '\n… The job’s rejects hold the rest.'}</pre>`;
}

function textOrValues(piece: string): Html | string {
  const bytes = Buffer.from(piece, 'latin1');
  const isText = isUtf8(bytes) && !/^[\0-\x08\v\f\x0e-\x1f\x7f]/.test(piece);
  return SEPARATORS[piece] ?? (isText ? bytes.toString() : html`<mark>${bytes.toString('hex').toUpperCase()}</mark>`);
}
