import { counted } from '@accession/config';
import type { Difference } from '@accession/history';
import type { LedgerRow } from '@accession/jobs';
import { termText } from '@accession/records';
import { html } from 'hono/html';
import type { Html } from './layout.ts';

interface Line {
  readonly text: string;
  readonly change?: 'removed' | 'added';
}

/** What the lines that are given here must have before each subfield's code. A value may well hold a dollar sign. */
export const DELIMITER = '\x1f';

const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/gu;
const MOST_LINES = 2000;
const SIGNS = { removed: '−', added: '+' };

export function fieldList(row: LedgerRow, texts: readonly string[]): Html {
  const lines = texts.map((text) => ({ text }));
  return list(row, lines);
}

/** A field's old and new lines stand together. */
export function differenceList(row: LedgerRow, { removed, added }: Difference): Html {
  const field = ({ text }: Line): string =>
    row.format === 'marc' ? text.slice(0, 3).replace('LDR', '') : text.split(' ', 2).join();
  const lines = [
    ...removed.map((text): Line => ({ text, change: 'removed' })),
    ...added.map((text): Line => ({ text, change: 'added' })),
  ].sort((a, b) => field(a).localeCompare(field(b)));
  return list(row, lines);
}

function list({ format, id }: LedgerRow, lines: readonly Line[]): Html {
  const items = lines.slice(0, MOST_LINES).map(({ text, change }) => {
    const sign = change && html`<i role="img" aria-label="${change}">${SIGNS[change]}</i>`;
    return html`<li class="${change}">${sign}${format === 'marc' ? marcField(text) : triple(text, id)}</li>`;
  });
  const more = lines.length - items.length;
  return html`<ul class="card fields">${items}${more > 0 && html`<li>… and ${counted(more, 'more line')}</li>`}</ul>`;
}

/** A line like `245 10 $a Title`, with its tag and its subfield codes set off. */
function marcField(line: string): Html {
  const [control = '', ...rest] = line.slice(7).split(DELIMITER);
  const subfields = rest.map((subfield) => {
    const space = subfield.indexOf(' ', 1);
    return { code: subfield.slice(0, space), value: subfield.slice(space + 1).replace(/ $/, '') };
  });
  // Subfields with a digit for their code hold links and numbers, in Latin letters whatever the field's script.
  const words = subfields.filter(({ code }) => !/\d/.test(code)).map(({ value }) => value);
  const marked = subfields.map(({ code, value }) => html`<b dir="ltr">$${code}</b> <bdi>${value}</bdi> `);
  return html`<span class="tag">${line.slice(0, 7)}</span><span dir="${directionOf(words.join(''))}">${control}${marked}</span>`;
}

/** The direction in which most of the text's letters are written. */
function directionOf(text: string): 'ltr' | 'rtl' {
  const letters = text.replace(/\P{L}/gu, '');
  return letters.replace(RIGHT_TO_LEFT, '').length < letters.length / 2 ? 'rtl' : 'ltr';
}

/** A line of N-Triples. The record's own subject is left out, and the last word of the property is set off. */
function triple(line: string, id: string | null): Html {
  const [subject = '', predicate = ''] = line.split(' ', 2);
  const object = line.slice(subject.length + predicate.length + 2).replace(/ \.$/, '');
  const word = Math.max(...['/', '#', ':'].map((sign) => predicate.lastIndexOf(sign))) + 1;
  const property = html`${predicate.slice(1, word)}<b>${predicate.slice(word, -1)}</b>`;
  return html`<span class="triple"><span class="quiet">${subject !== `<${id}>` && `${subject} `}${property}</span>${objectOf(object)}</span>`;
}

/** A literal shows as the text that it stands for, with its language or datatype after it. */
function objectOf(term: string): Html {
  if (!term.startsWith('"')) return html`<span>${term}</span>`;
  const [text, tag] = [termText(term), term.slice(term.lastIndexOf('"') + 1)];
  return html`<span dir="${directionOf(text)}"><q>${text}</q>${tag && html` <span class="quiet" dir="ltr">${tag}</span>`}</span>`;
}
