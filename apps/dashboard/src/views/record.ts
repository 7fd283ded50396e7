import { differenceOf, fieldsOf } from '@accession/history';
import { describePosition, type Job, type LedgerRow, nameOf } from '@accession/jobs';
import { html } from 'hono/html';
import { differenceList, fieldList } from './fields.ts';
import { emptyState, facts, type Html, type Page } from './layout.ts';
import { jobUrl, withQuery } from './links.ts';
import { remarksOn, titleOf } from './outcome-list.ts';
import { statusMark } from './outcomes.ts';

const MOST_ORIGINAL_BYTES = 20_000;

export function recordPage(job: Job, row: LedgerRow): Page {
  const history = row.id !== null && withQuery('/history', { record: row.id });
  const tone = row.status === 'rejected' || row.status === 'unknown' ? 'bad' : '';
  const body = html`
    <p class="crumbs"><a href="/">Jobs</a> › <a href="${jobUrl(job.id)}"><bdi>${nameOf(job)}</bdi></a></p>
    <div class="heading">
      <h1><bdi>${titleOf(row)}</bdi></h1>
      <div class="actions">${history && html`<a class="button" href="${history}">History of this record</a>`}</div>
    </div>
    ${facts({
      [job.dryRun ? 'Would be' : 'Outcome']: statusMark(row.status),
      Id: row.id && html`<code>${row.id}</code>`,
      DOI: row.doi,
      Position: job.undoes === null && describePosition(job.delivery, row.position),
      'Ids that it may have got': row.candidates?.join(', '),
    })}
    ${remarksOn(row).map((remark) => html`<p class="notice ${tone}">${remark}</p>`)}
    ${contents(job, row)}`;
  return { title: titleOf(row), section: 'Jobs', body };
}

function contents(job: Job, row: LedgerRow): Html {
  const [fields, difference] = [fieldsOf(row), differenceOf(row)];
  if (fields.length > 0) {
    return html`
      ${difference && html`<h2>${job.dryRun ? 'What would change' : 'What changed'}</h2>${differenceList(row, difference)}`}
      <h2>${row.after === undefined ? 'The record as it was' : 'The record'}</h2>
      ${fieldList(row, fields)}`;
  }
  if (row.original) return html`<h2>As it was delivered</h2>${excerpt(row.original.bytes)}`;
  const why = job.pruned
    ? 'This job’s versions have been pruned.'
    : 'The ledger keeps the fields of records that changed.';
  return emptyState('No fields to show', why);
}

/** ISO 2709's separators become line breaks and dollar signs, as cataloguers know them. */
function excerpt(bytes: Uint8Array): Html {
  const text = new TextDecoder()
    .decode(bytes.subarray(0, MOST_ORIGINAL_BYTES))
    .replace(/[\x1d\x1e]/g, '\n')
    .replaceAll('\x1f', ' $');
  const isCut = bytes.length > MOST_ORIGINAL_BYTES;
  return html`<pre class="card">${text}${isCut && '\n… The job’s rejects hold the rest.'}</pre>`;
}
