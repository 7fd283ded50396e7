import { counted, formatCount } from '@accession/config';
import type { SendResult } from '@accession/outgoing';
import { html } from 'hono/html';
import type { DestinationView, LastRequest } from '../reading/destinations.ts';
import type { Html } from './layout.ts';
import { withQuery } from './links.ts';
import { postButton, timeElement } from './parts.ts';
import { sentence } from './reasons.ts';

export const TRIAL_RECORDS = 10;

export function previewButton(name: string, label: string, query: { retry?: 'true' } = {}): Html {
  return postButton(withQuery('/destination/preview', { name, ...query }), label);
}

/** The preview or send that was last asked for here. */
export function requestReport(view: DestinationView, { request, answer, isOver }: LastRequest): Html {
  const what = request.dryRun ? 'preview' : request.limit ? 'trial' : request.retry ? 'retry' : 'send';
  if (!answer || !isOver) {
    return html`<p class="notice" role="status">The ${what} ${answer ? 'is under way' : 'is waiting for the forwarder'}. You may leave this page.</p>`;
  }
  const { result, failure, at } = answer;
  const fault = failure ?? (request.dryRun && result?.needsConsent ? null : result?.error);
  return html`
    <section id="last-request" class="card">
      <h2>The ${what} of ${timeElement(at)}</h2>
      ${fault && html`<p class="notice bad">It stopped. ${sentence(fault)}.</p>`}
      ${result && !(fault && request.dryRun) && resultList(result, request.dryRun)}
      ${result && !fault && request.dryRun && sendButtons(view, { request, answer, isOver }, result)}
    </section>`;
}

function resultList(result: SendResult, dryRun: boolean): Html {
  const { created, updated, deleted, deletedAs, rejected, unknown, leftOut, troubles } = result;
  const counts = {
    created,
    updated,
    [deletedAs]: deleted,
    rejected,
    'left without an answer': unknown,
    'left out': leftOut,
  };
  const lines = Object.entries(counts)
    .filter(([, count]) => count > 0)
    .map(
      ([word, count]) =>
        html`<li>${counted(count, 'record')} ${dryRun ? 'would be' : count === 1 ? 'was' : 'were'} ${word}.</li>`,
    );
  const reasons = dryRun ? troubles.map(({ id, reason }) => html`<li><code>${id}</code> ${sentence(reason)}</li>`) : [];
  return html`
    ${lines.length > 0 ? html`<ul>${lines}</ul>` : html`<p>${dryRun ? 'There is nothing to send.' : 'Nothing was sent.'}</p>`}
    ${leftOut > 0 && html`<p class="remark">A record is left out if the destination does not take its kind, skips it by a rule, or prefers another record of the same title.</p>`}
    ${reasons.length > 0 && html`<ul class="notice">${reasons}</ul>`}`;
}

function sendButtons(view: DestinationView, { request, answer }: LastRequest, result: SendResult): Html | undefined {
  const { name, isStarted, isPaused, hasForwarder, digest, head } = view;
  const { stored, rejected, deleted, deletedAs, needsConsent } = result;
  if (request.digest !== digest)
    return html`<p class="notice warning">The destination’s file has changed since. Make a new preview to send.</p>`;
  if (isPaused || !hasForwarder || (isStarted && stored + rejected === 0)) return undefined;
  const url = (trial?: 'true'): string => withQuery('/destination/send', { name, preview: request.id, trial });
  const label = needsConsent ? `Send, with ${counted(deleted, 'deletion')}` : isStarted ? 'Send now' : 'Start sending';
  return html`
    ${answer?.head !== head && html`<p class="notice warning">The catalogue has changed since this preview. A send takes those changes too.</p>`}
    ${needsConsent && html`<p class="notice warning">More than a fifth of its records would be ${deletedAs}. Sending allows these ${formatCount(deleted)}.</p>`}
    <div class="actions">
      ${postButton(url(), label, 'primary')}
      ${!isStarted && !needsConsent && stored > TRIAL_RECORDS && postButton(url('true'), `Send ${TRIAL_RECORDS} as a trial`)}
    </div>`;
}
