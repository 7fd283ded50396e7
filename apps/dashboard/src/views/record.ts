import { differenceOf } from '@accession/history';
import { deliveryOf, describePosition, type LedgerRow } from '@accession/jobs';
import { html } from 'hono/html';
import type { Fields } from '../reading/fields.ts';
import type { NamedJob } from '../reading/jobs.ts';
import { byteExcerpt } from './bytes.ts';
import { DELIMITER, differenceList, fieldList } from './fields.ts';
import { statusMark } from './job-status.ts';
import type { Html, Page } from './layout.ts';
import { jobUrl, withQuery } from './links.ts';
import { remarksOn, titleOf } from './outcome-list.ts';
import { definitionList, emptyState } from './parts.ts';

const HEADINGS: Readonly<Record<Fields['version'], string>> = {
  loaded: 'The record',
  deleted: 'The record as it was',
  delivered: 'As it was delivered',
  held: 'As the catalogue held it',
};

export function recordPage(job: NamedJob, row: LedgerRow, fields: Fields | undefined): Page {
  const history = row.id !== null && withQuery('/history', { record: row.id, source: job.source });
  const tone = row.status === 'rejected' || row.status === 'unknown' ? 'bad' : '';
  const body = html`
    <p class="crumbs"><a href="/">Jobs</a> › <a href="${jobUrl(job.id)}"><bdi>${job.name}</bdi></a></p>
    <div class="heading">
      <h1><bdi>${titleOf(row)}</bdi></h1>
      <div class="actions">${history && html`<a class="button" href="${history}">History of this record</a>`}</div>
    </div>
    ${definitionList({
      [job.dryRun ? 'Would be' : 'Outcome']: statusMark(row.status),
      Id: row.id && html`<code>${row.id}</code>`,
      DOI: row.doi,
      Position: job.origin.kind !== 'undo' && describePosition(deliveryOf(job), row.position),
      'Ids that it may have got': row.candidates?.join(', '),
    })}
    ${remarksOn(row).map((remark) => html`<p class="notice ${tone}">${remark}</p>`)}
    ${contents(job, row, fields)}`;
  return { title: titleOf(row), section: 'Jobs', body };
}

function contents(job: NamedJob, row: LedgerRow, fields: Fields | undefined): Html {
  const difference = differenceOf(row, DELIMITER);
  if (fields) {
    return html`
      ${difference && html`<h2>${job.dryRun ? 'What would change' : 'What changed'}</h2>${differenceList(row, difference)}`}
      <h2>${job.dryRun && fields.version === 'deleted' ? HEADINGS.held : HEADINGS[fields.version]}</h2>
      ${fieldList(row, fields.lines)}`;
  }
  if (row.original) return html`<h2>${HEADINGS.delivered}</h2>${byteExcerpt(row.original.bytes)}`;
  if (row.format === null && row.id !== null)
    return emptyState('No fields to show', 'The delivery gives only an id to delete, and no record.');
  return emptyState('No fields to show', 'The ledger holds no version of this record, or it has been pruned.');
}
