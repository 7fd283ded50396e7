import type { Difference } from '@accession/history';
import type { LedgerRow } from '@accession/jobs';
import { html } from 'hono/html';
import type { Html } from './layout.ts';
import { counted } from './words.ts';

interface Line {
  readonly text: string;
  readonly change?: 'removed' | 'added';
}

const MOST_LINES = 2000;
const SIGNS = { removed: '−', added: '+' };

export function fieldList(row: LedgerRow, lines: readonly string[]): Html {
  return list(
    row,
    lines.map((text) => ({ text })),
  );
}

/** A field's old and new lines stand together. */
export function differenceList(row: LedgerRow, { removed, added }: Difference): Html {
  const lines = [
    ...removed.map((text): Line => ({ text, change: 'removed' })),
    ...added.map((text): Line => ({ text, change: 'added' })),
  ];
  const field = ({ text }: Line): string =>
    text
      .split(' ', row.format === 'marc' ? 1 : 2)
      .join()
      .replace(/^LDR/, '');
  return list(
    row,
    lines.sort((a, b) => field(a).localeCompare(field(b))),
  );
}

function list({ format }: LedgerRow, lines: readonly Line[]): Html {
  const items = lines.slice(0, MOST_LINES).map(({ text, change }) => {
    const sign = change && html`<i role="img" aria-label="${change}">${SIGNS[change]}</i>`;
    return html`<li class="${change}">${sign}${format === 'marc' ? marcField(text) : html`<span>${text}</span>`}</li>`;
  });
  const more = lines.length - items.length;
  return html`<ul class="card fields">${items}${more > 0 && html`<li>… and ${counted(more, 'more line')}</li>`}</ul>`;
}

/** A line like `245 10 $a Title`, with its tag and its subfield codes set off. */
function marcField(line: string): Html {
  const pieces = line.slice(7).split(/(?<=^| )(\$\w)(?= )/);
  const value = pieces.map((piece, index) => (index % 2 === 1 ? html`<b>${piece}</b>` : html`<bdi>${piece}</bdi>`));
  return html`<span class="tag">${line.slice(0, 7)}</span><span>${value}</span>`;
}
