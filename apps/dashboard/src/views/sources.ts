import { counted, formatCount } from '@accession/config';
import { STATUSES } from '@accession/jobs';
import type { MonthTotal, SourceOverview } from '@accession/sources';
import { html } from 'hono/html';
import type { SourceView } from '../reading/sources.ts';
import type { Html, Page } from './layout.ts';
import { jobUrl, sourceUrl, withQuery } from './links.ts';
import { dayOrMonth, definitionList, emptyState, timeElement } from './parts.ts';
import { type Editing, profileForm } from './profile-form.ts';
import { sentence } from './reasons.ts';

export function sourcesPage(sources: readonly SourceOverview[]): Page {
  const rows = sources.map(
    (source) => html`
      <li>
        <div><a class="name" href="${sourceUrl(source.name)}"><bdi>${source.name}</bdi></a><small><bdi>${source.title}</bdi></small></div>
        ${sourceDetails(source)}
        ${problemsOf(source)}
      </li>`,
  );
  const body = html`
    <div class="heading">
      <h1>Sources</h1>
      ${rows.length > 0 && html`<div class="actions"><a class="button" href="/sources.csv">Download totals by month</a></div>`}
    </div>
    ${
      rows.length > 0
        ? html`<ul class="card rows overview">${rows}</ul>`
        : emptyState(
            'No sources yet',
            html`A source appears here with its first delivery, on the <a href="/">Jobs page</a>.`,
          )
    }`;
  return { title: 'Sources', section: 'Sources', body };
}

export function sourcePage(source: SourceView, editing: Editing): Page {
  const { name, title, months } = source;
  const body = html`
    <p class="crumbs"><a href="/sources">Sources</a></p>
    <div class="heading">
      <h1><bdi>${name}</bdi> ${title && html`<bdi class="quiet">${title}</bdi>`}</h1>
      <div class="actions"><a class="button" href="${withQuery('/', { source: name })}">Its jobs</a></div>
    </div>
    ${sourceDetails(source)}
    ${problemsOf(source)}
    ${profileForm(source, editing)}
    ${months.length > 0 && monthTable(name, months)}`;
  return { title: `Source ${name}`, section: 'Sources', body };
}

function sourceDetails({ records, lastDelivery: last, nextFetch }: SourceOverview): Html {
  const isDue = nextFetch !== null && Date.parse(nextFetch) <= Date.now();
  return definitionList({
    'In the catalogue': counted(records, 'record'),
    'Last delivery': last
      ? html`${timeElement(last.at)}<small><a href="${jobUrl(last.job)}"><bdi>${last.name}</bdi></a></small>`
      : 'None yet',
    'Next fetch': nextFetch ? html`${isDue && 'Due since '}${timeElement(nextFetch)}` : 'None planned',
  });
}

function problemsOf({ problems }: SourceOverview): Html[] {
  return problems.map((problem) => html`<p class="notice bad">${sentence(problem)}.</p>`);
}

function monthTable(source: string, months: readonly MonthTotal[]): Html {
  const statuses = STATUSES.filter((one) => !['fixed', 'unknown'].includes(one) || months.some((all) => all[one] > 0));
  const columns = ['deliveries', ...statuses] as const;
  const rows = months.toReversed().map(
    (total) => html`
      <tr><th scope="row">${dayOrMonth(total.month)}</th>${columns.map((name) => html`<td>${formatCount(total[name])}</td>`)}</tr>`,
  );
  return html`
    <div class="heading part">
      <h2 id="months">Totals by month</h2>
      <div class="actions"><a class="button" href="${withQuery('/sources.csv', { source })}">Download as CSV</a></div>
    </div>
    <div class="card totals" role="region" aria-labelledby="months" tabindex="0">
      <table>
        <thead><tr><th scope="col">Month</th>${columns.map((name) => html`<th scope="col">${name}</th>`)}</tr></thead>
        <tbody>${rows}</tbody>
      </table>
    </div>
    <p class="remark">The records of undos, reapplies and removals count too. Previews do not.</p>`;
}
