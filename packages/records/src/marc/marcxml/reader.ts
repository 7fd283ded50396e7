import { peek } from '../../reading/peek.ts';
import type { Head, Reader } from '../../reading/reader.ts';
import { DECLARATION_BYTES, statedEncoding, unknownEncoding, utf8Of } from '../../reading/text.ts';
import { encodingNamed } from '../encodings.ts';
import type { Raw } from '../frame.ts';
import { readTextFrames } from '../text-frames.ts';
import { Window } from '../window.ts';
import { type XmlFrame, XmlFrames } from './frames.ts';

const TAG = '(?:<|&lt;)(?:[\\w.-]+:)?';
const FIELD = new RegExp(
  `${TAG}(?:control|data)field\\s[^<>]*?tag\\s*=\\s*(?:["']|&quot;)|${TAG}leader(?:>|&gt;)\\s*\\d{5}`,
);
const RECORD_IN_NAMESPACE = /(?:MARC21\/slim|marcxchange-v\d)["'][^<>]*>\s*(?:$|<(?:[\w.-]+:)?(?:rec|lea|[\w.:-]*$))/;
const DELETED_HEADER = /<(?:[\w.-]+:)?header\s[^<>]*status\s*=\s*["']deleted["']/;
/** A harvest of RDF has its own reader, and one of anything else is not read. */
const OTHER_METADATA =
  /metadataPrefix\s*=\s*["'][^"']*(?:rdf|edm|bibframe)|<(?:[\w.-]+:)?metadata(?:\s[^<>]*)?(?<!\/)>\s*<[^/]/i;
const ROOT = /<(?:[\w.-]+:)?([A-Za-z_][\w.-]*)[\s>/]/;
/** These quote or make MARCXML, and are no records themselves. */
const OTHER_ROOTS = new Set(['stylesheet', 'transform', 'schema', 'html', 'RDF']);
/** Markup from the start, or from the first lines that a harvesting script or a server put before it. */
const MARKUP = /^\s*<(?![a-z]+:\/\/)|^[^\n]*(?:xml|record|collection)[^\n]*>|^(?:[^\n`#]*\n){1,20}\s*<\?xml /;

export const marcXmlReader: Reader = {
  syntax: 'marcxml',
  recognises,
  async *read(source, options) {
    const { start, bytes } = await peek(source, DECLARATION_BYTES);
    const encoding = options.encoding ?? statedEncoding(start);
    if (!encodingNamed(encoding)) throw unknownEncoding(encoding);
    const { addXmlRecord, unpacked } = await import('./parse.ts');
    const window = new Window(options.maxRecordBytes);
    const finder = new XmlFrames(window);
    yield* readTextFrames<XmlFrame>(
      {
        syntax: 'marcxml',
        frames: window.slide(utf8Of(bytes), () => finder.scan()),
        parse(text, builder, { place: { line = 1 }, isPacked, isDeleted = false }) {
          addXmlRecord(builder, isPacked ? unpacked(text, line) : text, line, isDeleted);
        },
        standalone,
      },
      { ...options, encoding },
    );
  },
};

function recognises({ text }: Head): boolean {
  if (!MARKUP.test(text.slice(0, 2000))) return false;
  const markup = text.replace(/<!--(?:(?!<!--).)*?-->/gs, '');
  if (OTHER_ROOTS.has(ROOT.exec(markup)?.[1] ?? '')) return false;
  if (FIELD.test(markup) || RECORD_IN_NAMESPACE.test(markup)) return true;
  return DELETED_HEADER.test(markup) && !OTHER_METADATA.test(markup);
}

/** Takes along the declarations of the prefixes that it uses, and a deletion that only its envelope states. */
function standalone(raw: Raw, { namespaces = new Map(), isDeleted, flaw }: XmlFrame): Raw {
  const startTag = /^<[^<>]*/.exec(raw)?.[0] ?? '';
  const missing = [...namespaces]
    .filter(([prefix]) => raw.includes(`${prefix}:`) && !startTag.includes(`xmlns:${prefix}=`))
    .map(([, attribute]) => attribute);
  const declared = raw.replace(/^<[\w.:-]+/, (name) => name + missing.join(''));
  return isDeleted && flaw === undefined ? declared.replace(/(leader>.{5})./, '$1d') : declared;
}
