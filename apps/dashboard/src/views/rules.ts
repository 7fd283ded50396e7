import { counted } from '@accession/config';
import { type Job, requestOf, type StepTally, stepsOf } from '@accession/jobs';
import { html } from 'hono/html';
import type { Html } from './layout.ts';

/** What each rule and check of a preview's profile did. */
export function ruleList(job: Job): Html | undefined {
  const steps = stepsOf(job)?.map((step) => stepItem(step));
  return steps && html`<h2>What <bdi>${requestOf(job).profile?.name}</bdi> did</h2><ul class="notice">${steps}</ul>`;
}

export function stepItem(
  { line, name, records, examples }: StepTally & { readonly line: number; readonly name: string },
  place = 'Line',
  isOpen = false,
): Html {
  const heading = html`${place} ${line}, <code>${name}</code>: ${records === 0 ? 'never matched' : counted(records, 'record')}`;
  const lines = examples.flatMap(({ id, went, came }) => [
    id,
    ...went.map((field) => `  - ${field}`),
    ...came.map((field) => `  + ${field}`),
  ]);
  return html`<li>${lines.length === 0 ? heading : html`<details ${isOpen && 'open'}><summary>${heading}</summary><pre>${lines.join('\n')}</pre></details>`}</li>`;
}
