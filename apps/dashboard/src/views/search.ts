import { counted, formatCount } from '@accession/config';
import type { Listed } from '@accession/search';
import { html } from 'hono/html';
import { MOST_RESULTS, type ResultPage } from '../reading/search.ts';
import type { Html, Page } from './layout.ts';
import { heldUrl, withQuery } from './links.ts';
import { emptyState } from './parts.ts';

const WHAT_IS_FOUND = 'Search for words of a title, a name or a subject, or for an ISBN, ISSN, DOI, OCLC number or id.';

export function searchPage(text: string, results: ResultPage<Listed> | undefined): Page {
  if (!results) {
    return {
      title: 'Search',
      section: 'other',
      body: html`<h1>Search</h1>${emptyState('Find a record', WHAT_IS_FOUND)}`,
    };
  }
  const body = html`
    <h1>Search <span class="quiet">for <bdi>${text}</bdi></span></h1>
    <section id="results" aria-label="Results" data-live>
      ${lagNotice(results.behind)}
      ${results.count > 0 ? resultList(text, results) : results.behind === 0 && nothingFound(text)}
    </section>`;
  return { title: `Search for ${text}`, section: 'other', body, searched: text, refreshMs: results.behind && 2000 };
}

function resultList(text: string, results: ResultPage<Listed>): Html {
  const { count, items } = results;
  const howMany =
    count > MOST_RESULTS
      ? `More than ${formatCount(MOST_RESULTS)} records. Add a word to find fewer.`
      : counted(count, 'record');
  return html`
    <p class="quiet">${howMany}</p>
    ${items.length > 0 && recordList(items)}
    ${pager(results, (page) => withQuery('/search', { q: text, page }))}`;
}

function nothingFound(text: string): Html {
  return emptyState(
    'No held record matches',
    html`${WHAT_IS_FOUND} Each word must be whole. A record that was deleted or rejected is in the
      <a href="${withQuery('/history', { record: text })}">record history</a>, under its id.`,
  );
}

export function recordList(records: readonly Listed[]): Html {
  return html`<ol class="card rows found">${records.map((record) => html`<li>${listedRecord(record)}</li>`)}</ol>`;
}

export function listedRecord(record: Listed): Html {
  const { source, id, title, byline } = record;
  return html`
    <div>
      <a class="name" href="${heldUrl(record)}"><bdi>${title ?? id}</bdi></a>
      ${byline && html`<small><bdi>${byline}</bdi></small>`}
    </div>
    <div><bdi>${source}</bdi><small><code><bdi>${id}</bdi></code></small></div>`;
}

export function lagNotice(behind: number): Html | false {
  return (
    behind > 0 &&
    html`<p class="notice">The search index has still to read ${counted(behind, 'change')}, so this list may be incomplete.</p>`
  );
}

export function pager({ page, hasMore }: ResultPage<unknown>, urlOf: (page: number) => string): Html {
  return html`
    <p class="pager">
      ${page > 1 && html`<a class="button" href="${urlOf(page - 1)}">Previous</a>`}
      ${hasMore && html`<a class="button" href="${urlOf(page + 1)}">Next</a>`}
    </p>`;
}
