import { counted } from '@accession/config';
import { type Listed, sharedNumbers } from '@accession/search';
import { html } from 'hono/html';
import type { ResultPage } from '../reading/search.ts';
import type { Html, Page } from './layout.ts';
import { withQuery } from './links.ts';
import { emptyState } from './parts.ts';
import { lagNotice, listedRecord, pager } from './search.ts';

const RULE = 'Records are the same title if they share a standard number and their titles agree.';
const MOST_NUMBERS = 4;

export function duplicatesPage(groups: ResultPage<readonly Listed[]>): Page {
  const { count, items, behind } = groups;
  const list = html`
    <p class="quiet">${counted(count, 'title')} ${count === 1 ? 'is' : 'are'} held more than once. ${RULE}</p>
    <ol class="same-titles">${items.map(group)}</ol>
    ${pager(groups, (page) => withQuery('/duplicates', { page }))}`;
  const body = html`
    <div class="heading">
      <h1>Duplicates</h1>
      <div class="actions">${count > 0 && html`<a class="button" href="/duplicates.csv">Download as CSV</a>`}</div>
    </div>
    ${lagNotice(behind)}
    ${count > 0 ? list : behind === 0 && emptyState('No title is held more than once', RULE)}`;
  return { title: 'Duplicates', section: 'Duplicates', body };
}

function group(records: readonly Listed[]): Html {
  const numbers = [...new Set(records.flatMap((record) => sharedNumbers(record, records)))];
  return html`
    <li class="card">
      <ul class="rows found">${records.map((record) => html`<li>${listedRecord(record)}</li>`)}</ul>
      <small>They share <bdi>${numbers.slice(0, MOST_NUMBERS).join(' · ')}</bdi>${numbers.length > MOST_NUMBERS && ' and more'}</small>
    </li>`;
}
