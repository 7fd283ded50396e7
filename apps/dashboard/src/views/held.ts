import { differenceOf, fieldsOf } from '@accession/history';
import type { ShownReceipt } from '@accession/outgoing';
import { html } from 'hono/html';
import type { HeldRecord } from '../reading/held.ts';
import { DELIMITER, differenceList, fieldList } from './fields.ts';
import { statusMark } from './job-status.ts';
import type { Html, Page } from './layout.ts';
import { jobUrl, recordUrl, sourceUrl, withQuery } from './links.ts';
import { definitionList, emptyState, timeElement } from './parts.ts';
import { sentence } from './reasons.ts';
import { lagNotice, recordList } from './search.ts';

const RECEIPT_WORDS = {
  record: { 'left out': 'Left out', stored: 'Stored', rejected: 'Rejected', unknown: 'Not known whether it arrived' },
  deletion: {
    'left out': 'Nothing to delete',
    stored: 'Deleted',
    rejected: 'Deletion rejected',
    unknown: 'Not known whether it was deleted',
  },
};

export function heldPage(held: HeldRecord): Page {
  const { source, id, row, job, withheld, receipts, sameTitle } = held;
  const title = row.title ?? id;
  const body = html`
    <div class="heading">
      <h1><bdi>${title}</bdi></h1>
      <div class="actions"><a class="button" href="${withQuery('/history', { record: id, source })}">History of this record</a></div>
    </div>
    ${definitionList({
      Source: html`<a href="${sourceUrl(source)}"><bdi>${source}</bdi></a>`,
      Id: html`<code>${id}</code>`,
      DOI: row.doi,
      'Last change': job && html`<a href="${recordUrl(job.id, row.sequence)}">${statusMark(row.status)}</a>`,
      'By the job': job && html`<a href="${jobUrl(job.id)}"><bdi>${job.name}</bdi></a>`,
      When: timeElement(held.committedAt),
    })}
    ${withheld && html`<p class="notice">A newer version was delivered, and the profile has kept it out: ${withheld.fault}</p>`}
    ${(sameTitle.length > 0 || held.behind > 0) && sameTitleList(held)}
    ${receipts.length > 0 && html`<h2>At the destinations</h2><ul class="card rows found">${receipts.map((receipt) => receiptRow(receipt, held))}</ul>`}
    ${versions(held)}`;
  return { title, section: 'other', body };
}

function sameTitleList({ source, sameTitle, behind }: HeldRecord): Html {
  const isOnlyElsewhere = sameTitle.every((other) => other.source !== source);
  return html`
    <h2>${isOnlyElsewhere ? 'The same title from other sources' : 'Other records of the same title'}</h2>
    ${lagNotice(behind)}
    ${sameTitle.length > 0 && recordList(sameTitle)}`;
}

function receiptRow(receipt: ShownReceipt, held: HeldRecord): Html {
  const { destination, address, job, action, status, remoteId, reason, at } = receipt;
  const outcome = RECEIPT_WORDS[action === 'delete' ? 'deletion' : 'record'][status];
  return html`
    <li>
      <div>
        <bdi class="name">${destination}</bdi><small>${address}</small>
        ${job !== held.job?.id && html`<p class="remark">This receipt is from before the record’s last change.</p>`}
        ${reason && html`<p class="remark">${sentence(reason)}</p>`}
      </div>
      <div>
        <span class="receipt ${status.replace(' ', '-')}">${outcome}</span>${status === 'stored' && remoteId && html` as <code>${remoteId}</code>`}
        <small>${timeElement(at)}</small>
      </div>
    </li>`;
}

function versions({ row, delivered }: HeldRecord): Html {
  if (row.after === undefined)
    return emptyState('No fields to show', 'The catalogue does not have this record’s text.');
  const edits = delivered === undefined ? undefined : differenceOf({ ...row, before: delivered }, DELIMITER);
  if (!edits) {
    // An RDF record may be merged from several deliveries.
    return html`<h2>${row.format === 'marc' ? 'As delivered, with no edits' : 'As held'}</h2>${fieldList(row, fieldsOf(row, DELIMITER))}`;
  }
  return html`
    <h2>What the profile changed</h2>
    ${differenceList(row, edits)}
    <div class="versions">
      <section><h2>As edited</h2>${fieldList(row, fieldsOf(row, DELIMITER))}</section>
      <section><h2>As delivered</h2>${fieldList(row, fieldsOf({ ...row, after: delivered }, DELIMITER))}</section>
    </div>`;
}
