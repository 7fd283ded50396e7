import { isUtf8 } from 'node:buffer';
import type { Parsed, ReadOptions } from '../reading/parsed.ts';
import { givenEncoding, loadDecoder, NAME_THE_ENCODING } from './encodings.ts';
import { type Frame, type Framing, type Raw, rawOf, readFrames } from './frame.ts';
import { labelledUnicode } from './labels.ts';
import { BadRecord, quoted, type RecordBuilder } from './record-builder.ts';
import { isUnimarc } from './unimarc.ts';

interface TextFraming<F extends Frame> extends Omit<Framing<F>, 'parse'> {
  parse(text: string, builder: RecordBuilder, frame: F): void;
}

/** Reads a format that is text. A record that is valid UTF-8 is read as that, and any other in `options.encoding`. */
export async function* readTextFrames<F extends Frame>(
  framing: TextFraming<F>,
  options: ReadOptions,
): AsyncGenerator<Parsed> {
  const encoding = givenEncoding(options) ?? 'utf-8';
  const decode = encoding.startsWith('utf-') ? undefined : await loadDecoder(encoding);

  const textOf = (raw: Raw, builder?: RecordBuilder): string => {
    const bytes = Buffer.from(raw, 'latin1');
    if (!decode) return utf8Text(bytes);
    if (!/[\x80-\xff]/.test(raw) || !isUtf8(bytes))
      return raw.replace(/[^\n]+/g, (line) =>
        /[\x1b\x80-\xff]/.test(line) ? decode(line, `as ${encoding}, a line`) : line,
      );
    builder?.repaired(`the text is UTF-8, and not ${encoding}`);
    return bytes.toString();
  };

  /** A file of rejects is in UTF-8, as far as its records can be decoded. */
  const converted = (raw: Raw): Raw => {
    try {
      return rawOf(Buffer.from(textOf(raw)));
    } catch (error) {
      if (!(error instanceof BadRecord)) throw error;
      return raw;
    }
  };

  yield* readFrames<F>(
    {
      ...framing,
      async parse(raw, builder, frame) {
        framing.parse(textOf(raw, builder), builder, frame);
        const record = builder.finish();
        // In MarcEdit text, leader/09 tells whether codes are MARC-8. In the other formats it has no effect.
        return framing.syntax === 'mrk' || isUnimarc(record) ? labelledUnicode(record) : record;
      },
      standalone: (raw, frame) => converted(framing.standalone?.(raw, frame) ?? raw),
    },
    options,
  );
}

function utf8Text(bytes: Buffer): string {
  const text = bytes.toString();
  if (isUtf8(bytes)) return text;
  const at = text.indexOf('\ufffd');
  const around = quoted(text.slice(Math.max(at - 20, 0), at + 10));
  throw new BadRecord(`the text is not valid UTF-8 at ${around}: ${NAME_THE_ENCODING}`);
}
