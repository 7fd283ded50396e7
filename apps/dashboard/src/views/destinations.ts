import { counted, formatCount } from '@accession/config';
import type { Receipt } from '@accession/jobs';
import { keyInOutgoingId } from '@accession/outgoing';
import { html } from 'hono/html';
import type { DestinationList, DestinationState, DestinationView } from '../reading/destinations.ts';
import type { Html, Page } from './layout.ts';
import { destinationUrl, jobUrl, withQuery } from './links.ts';
import { definitionList, emptyState, timeElement } from './parts.ts';
import { sentence } from './reasons.ts';
import { previewButton, requestReport } from './send-request.ts';

const NO_FORWARDER = html`<p class="notice bad">The forwarder is not running, so nothing can be sent from here, and this page may be out of date.</p>`;

export function destinationsPage({ destinations, hasForwarder }: DestinationList): Page {
  const rows = destinations.map((one) =>
    'fault' in one
      ? html`<li><div><bdi class="name">${one.name}</bdi></div><p class="notice bad">Nothing is sent until this is mended: ${one.fault}</p></li>`
      : html`
        <li>
          <div><a class="name" href="${destinationUrl(one.name)}"><bdi>${one.name}</bdi></a> ${stateMark(one)}<small>${one.address}</small></div>
          ${destinationDetails(one)}
          ${lastErrorNotice(one)}
        </li>`,
  );
  const advice = html`A destination is a system such as Koha or VuFind that is kept in step with the catalogue. It appears
    here once it has a file in <code>config/destinations/</code> and the forwarder is running.`;
  const body = html`
    <h1>Destinations</h1>
    <div id="destinations" data-live>
      ${rows.length > 0 && !hasForwarder && NO_FORWARDER}
      ${rows.length > 0 ? html`<ul class="card rows overview">${rows}</ul>` : emptyState('No destinations', advice)}
    </div>`;
  return { title: 'Destinations', section: 'Destinations', body, refreshMs: 3000 };
}

export function destinationPage(view: DestinationView): Page {
  const { name, address, lastRequest, isSending, hasForwarder } = view;
  const isBusy = lastRequest?.isOver === false;
  const mayAsk = hasForwarder && !view.isPaused && !isBusy;
  const body = html`
    <p class="crumbs"><a href="/destinations">Destinations</a></p>
    <div id="summary" data-live>
      <div class="heading">
        <h1><bdi>${name}</bdi></h1>
        ${stateMark(view)}
        <div class="actions">${mayAsk && previewButton(name, view.isStarted ? 'Preview a send' : 'Preview the first send')}</div>
      </div>
      <p class="quiet">Records go to <code>${address}</code></p>
      ${destinationDetails(view)}
      ${!hasForwarder && NO_FORWARDER}
      ${lastErrorNotice(view)}
      ${view.isPaused && html`<p class="notice">It gets nothing while its file says <code>paused: true</code>.</p>`}
      ${!view.isStarted && !view.isPaused && html`<p class="notice">It gets nothing until its first send. From then on, it follows every job.</p>`}
      ${lastRequest && requestReport(view, lastRequest)}
    </div>
    <div id="rejections" data-live>${view.rejected > 0 && rejections(view, mayAsk)}</div>`;
  return { title: `Destination ${name}`, section: 'Destinations', body, refreshMs: isBusy || isSending ? 1000 : 3000 };
}

function stateMark(state: DestinationState): Html {
  const [word, tone] = wordAndTone(state);
  return html`<span class="state ${tone}">${word}</span>`;
}

function wordAndTone({
  isPaused,
  isStarted,
  isSending,
  error,
  behind,
  unknown,
  rejected,
}: DestinationState): [string, string] {
  if (isSending && behind > 0 && !error) return ['Sending', 'busy'];
  if (isPaused) return ['Paused', 'undone'];
  if (!isStarted) return ['Not started', 'preview'];
  if (error) return ['Stopped', 'bad'];
  if (behind + unknown > 0) return ['Behind', 'busy'];
  return rejected > 0 ? ['Some rejected', 'bad'] : ['Up to date', 'good'];
}

function destinationDetails({ held, behind, rejected, unknown, storedAt }: DestinationState): Html {
  return definitionList({
    'Sent there': counted(held, 'record'),
    // What rules and `prefer` leave out is known only to a send.
    'Still to send': behind > 0 ? `Up to ${formatCount(behind)}` : 'None',
    Rejected: rejected > 0 ? formatCount(rejected) : 'None',
    'Last sent': storedAt ? timeElement(storedAt) : 'Never',
    'Without an answer': unknown > 0 && formatCount(unknown),
  });
}

function lastErrorNotice({ error, needsConsent }: DestinationState): Html | undefined {
  if (!error) return undefined;
  const advice = needsConsent && 'Preview a send to allow that.';
  return html`<p class="notice bad">The last send stopped. ${sentence(error)}. ${advice}</p>`;
}

function rejections({ name, rejected, rejections, after, next }: DestinationView, mayAsk: boolean): Html {
  const url = (from?: string): string => withQuery('/destination', { name, after: from });
  return html`
    <div class="heading part">
      <div>
        <h2>${counted(rejected, 'rejected record')}</h2>
        <p class="remark">A rejected record is sent again when it changes, or when you retry.</p>
      </div>
      <div class="actions">${mayAsk && previewButton(name, 'Preview a retry', { retry: 'true' })}</div>
    </div>
    ${rejections.length > 0 && html`<ul class="card rows found">${rejections.map(rejection)}</ul>`}
    <p class="pager">
      ${after && html`<a class="button" href="${url()}">Back to the first</a>`}
      ${next && html`<a class="button" href="${url(next)}">Next</a>`}
    </p>`;
}

function rejection({ id, sentFor = id, action, reason = '', job, at }: Receipt): Html {
  const key = keyInOutgoingId(sentFor);
  return html`
    <li>
      <div>
        <a class="name" href="${withQuery('/history', { record: key?.id, source: key?.source })}">${sentFor}</a>
        <p class="remark">${action === 'delete' && 'Its deletion was rejected. '}${sentence(reason)}</p>
      </div>
      <div>${timeElement(at)}<small><a href="${jobUrl(job)}">The job that changed it</a></small></div>
    </li>`;
}
