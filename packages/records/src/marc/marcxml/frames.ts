import { oaiError } from '../../reading/empty-answer.ts';
import type { Frame, Raw } from '../frame.ts';
import type { Window } from '../window.ts';

export interface XmlFrame extends Frame {
  /** The prefixes that the envelope declares, each with its whole attribute. */
  readonly namespaces?: ReadonlyMap<string, string>;
  /** Its OAI-PMH header says that it is deleted. */
  readonly isDeleted?: boolean;
  /** It is an SRU `recordData` element that holds the record as a string. */
  readonly isPacked?: boolean;
}

/** A `record` element is `undecided` until its first child shows it to be MARC, or the envelope of some. */
type Inside = 'undecided' | 'envelope' | 'marc' | 'packed';

const ANY_TAG = /<!--|<!\[CDATA\[|<(\/?)(?:[\w.-]+:)?([A-Za-z_][\w.-]*)((?:[\s/][^<>]*)?)>/g;
/** Within a record, only what can end it matters. */
const ENDING_TAG = /<!--|<!\[CDATA\[|<(\/?)(?:[\w.-]+:)?(record|collection|recordData|metadata)((?:[\s/][^<>]*)?)>/g;
const LONGEST_TAG = 16_384;
const MOST_NAMESPACES = 100;
const NAMESPACE = /\sxmlns:([\w.-]+)\s*=\s*(?:"[^"]*"|'[^']*')/g;
const FIELDS = new Set(['leader', 'controlfield', 'datafield', 'subfield']);
const PACKED = /\s*(?:&lt;|&#0*60;|&#x0*3c;|<!\[CDATA\[)/iy;

const NAMELESS = 'OAI-PMH reports a record as deleted, but its header has no identifier';

/**
 * Finds the records in a document without parsing it, since an XML parser cannot go on after an error.
 * Envelopes have elements named `record` too, so a MARC record is told by its fields.
 */
export class XmlFrames {
  readonly #window: Window;
  #frames: XmlFrame[] = [];
  #inside: 'nothing' | Inside = 'nothing';
  #namespaces: ReadonlyMap<string, string> = new Map();
  #isDeleted = false;
  #isInHeader = false;
  #isListOfHeaders = false;
  #oaiId: string | undefined;
  /** The last start tag came where an end tag was due, and may be that one without its slash. */
  #mayBeEndTag = false;
  /** The outermost element, until it is closed. */
  #root: { readonly name: string; depth: number } | undefined;

  constructor(window: Window) {
    this.#window = window;
  }

  /** The frames that have ended since the last call. */
  scan(): XmlFrame[] {
    const window = this.#window;
    this.#frames = [];
    for (;;) {
      const pattern = this.#inside === 'marc' || this.#inside === 'packed' ? ENDING_TAG : ANY_TAG;
      pattern.lastIndex = window.at;
      const match = pattern.exec(window.raw);
      if (match === null) {
        const last = window.raw.lastIndexOf('<');
        window.at = last >= window.at && window.raw.length - last < LONGEST_TAG ? last : window.raw.length;
        break;
      }
      const end = this.#endOf(match);
      window.at = end ?? match.index;
      if (end === undefined) break;
      const [, slash, name, attributes = ''] = match;
      if (name === undefined) continue;
      if (!slash) this.#onStartTag(name, attributes, match.index);
      if (slash || attributes.endsWith('/')) this.#onEndTag(name, match.index);
    }
    if (window.ended) this.#onEndOfFile();
    return this.#frames;
  }

  /** Where a tag, comment or CDATA section ends, unless more must be read to act on it. */
  #endOf({ 0: token, 2: name, index }: RegExpExecArray): number | undefined {
    const { raw, ended, maxFrameBytes } = this.#window;
    const after = index + token.length;
    const canWait = !ended && raw.length - index <= maxFrameBytes + LONGEST_TAG;
    if (name === 'identifier' && this.#isInHeader && canWait && !raw.includes('</', after)) return undefined;
    if (name !== undefined) return name === 'recordData' && canWait && !raw.includes('>', after) ? undefined : after;
    // One that was never closed must not swallow the records after it, up to the end of a later one.
    const bound = token === '<!--' ? /-->|<!--/g : /\]\]>|<!\[CDATA\[/g;
    bound.lastIndex = after;
    const found = bound.exec(raw);
    if (found) return found[0] === token ? after : bound.lastIndex;
    return canWait ? undefined : after;
  }

  #onStartTag(name: string, attributes: string, start: number): void {
    if (this.#root === undefined && !FIELDS.has(name)) this.#root = { name, depth: 0 };
    if (this.#root?.name === name) this.#root.depth += 1;
    if (this.#inside === 'marc' || this.#inside === 'packed') {
      if (name !== 'record') return;
      this.#emit(start);
      this.#mayBeEndTag = true;
    } else if (this.#inside === 'undecided' && name === 'record') this.#endEmptyRecord(start);
    else this.#mayBeEndTag = false;
    if (attributes.includes('xmlns:')) this.#declare(attributes);
    this.#onEnvelopeTag(name, attributes, start);

    PACKED.lastIndex = this.#window.at;
    if (name === 'record') this.#begin('undecided', start);
    else if (name === 'recordData' && PACKED.test(this.#window.raw)) this.#begin('packed', start);
    else if (this.#inside !== 'nothing') this.#inside = FIELDS.has(name) ? 'marc' : 'envelope';
    // Its start tag is damaged, and it is a record all the same.
    else if (FIELDS.has(name)) this.#begin('marc', start);
  }

  #onEnvelopeTag(name: string, attributes: string, start: number): void {
    if (name === 'header') {
      [this.#isInHeader, this.#oaiId] = [true, undefined];
      this.#isDeleted = /\sstatus\s*=\s*["']deleted["']/.test(attributes);
      // In the answer to ListIdentifiers, no record element is around it.
      if (this.#isListOfHeaders) this.#begin('envelope', start);
    } else if (name === 'identifier' && this.#isInHeader) {
      this.#oaiId = identifierIn(this.#window.raw, this.#window.at);
    } else if (name === 'ListIdentifiers' || name === 'ListRecords') {
      this.#isListOfHeaders = name === 'ListIdentifiers';
    } else if (name === 'error' && this.#inside === 'nothing' && this.#root?.name === 'OAI-PMH') {
      // The pages of a harvest may be joined in one file, and the last may have failed.
      const code = /code\s*=\s*["']([^"']{0,40})/.exec(attributes)?.[1] ?? '';
      const place = { line: this.#window.lineAt(start) };
      if (code !== 'noRecordsMatch') this.#frames.push({ raw: undefined, flaw: oaiError(code), place });
    }
  }

  #declare(attributes: string): void {
    const declared = [...attributes.matchAll(NAMESPACE)].map(([whole, prefix = '']) => [prefix, whole] as const);
    if (declared.every(([prefix, whole]) => this.#namespaces.get(prefix) === whole)) return;
    this.#namespaces = new Map([...[...this.#namespaces].slice(-MOST_NAMESPACES), ...declared]);
  }

  #onEndTag(name: string, start: number): void {
    if (this.#root?.name === name && --this.#root.depth === 0) this.#root = undefined;
    const end = this.#window.at;
    if (name === 'header') this.#isInHeader = false;
    if (this.#inside === 'marc') this.#emit(name === 'record' ? end : start);
    else if (this.#inside === 'packed') this.#emit(end);
    else if (name === 'record' || (name === 'header' && this.#isListOfHeaders)) {
      if (this.#inside !== 'nothing') this.#emitOther(end, this.#isDeleted && this.#inside === 'envelope');
      [this.#isDeleted, this.#oaiId] = [false, undefined];
    } else if (name === 'collection' && this.#inside === 'undecided') this.#endEmptyRecord(start);
  }

  /** Ends a `record` element that has no children. */
  #endEmptyRecord(end: number): void {
    if (this.#mayBeEndTag) this.#inside = 'nothing';
    else this.#emitOther(end);
    this.#mayBeEndTag = false;
  }

  #onEndOfFile(): void {
    const { raw } = this.#window;
    if (this.#inside !== 'nothing') this.#emit(raw.length, 'the file ends in the middle of this record');
    else if (this.#root !== undefined && this.#root.name !== 'record') {
      const flaw = `the file ends before </${this.#root.name}>, so records may be missing from here on`;
      this.#frames.push({ raw: undefined, flaw, place: { line: this.#window.lineAt(raw.length) } });
    }
  }

  #begin(inside: Inside, start: number): void {
    this.#inside = inside;
    this.#window.open(start);
  }

  #emit(end: number, flaw?: string, isDeletion = false): void {
    const { raw, place } = this.#window.close(end);
    this.#frames.push({
      raw,
      place: { line: place.line },
      flaw: raw === undefined ? undefined : flaw,
      namespaces: this.#namespaces,
      oaiId: this.#oaiId,
      isDeletion,
      isDeleted: this.#isDeleted,
      isPacked: this.#inside === 'packed',
    });
    this.#inside = 'nothing';
  }

  /** A `record` element with no MARC in it stands for a record all the same, which must not vanish. */
  #emitOther(end: number, isDeletion = false): void {
    this.#emit(end, isDeletion ? NAMELESS : 'this record element holds no leader and no MARC field', isDeletion);
  }
}

const IDENTIFIER_CONTENT = /\s*(?:<!\[CDATA\[([^<>]{0,4000})\]\]>\s*|([^<]{0,4000}))<\//y;
const ENTITIES = new Map(Object.entries({ amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" }));

/** The text of the `identifier` element whose start tag ends at `at`. The envelope is never parsed as XML. */
function identifierIn(raw: Raw, at: number): string | undefined {
  IDENTIFIER_CONTENT.lastIndex = at;
  const [, literal, escaped = ''] = IDENTIFIER_CONTENT.exec(raw) ?? [];
  const text = Buffer.from(literal ?? escaped, 'latin1').toString();
  const identifier = literal === undefined ? text.replace(/&(#?)(\w{1,7});/g, resolvedEntity) : text;
  return identifier.replace(/[\p{Cc}\p{Surrogate}]/gu, '').trim() || undefined;
}

function resolvedEntity(whole: string, hash: string, name: string): string {
  if (!hash) return ENTITIES.get(name) ?? whole;
  const code = Number(name.replace(/^x/, '0x'));
  return code <= 0x10ffff ? String.fromCodePoint(code) : whole;
}
