import { counted } from '@accession/config';
import { type Job, requestOf, stepsOf } from '@accession/jobs';
import { html } from 'hono/html';
import type { Html } from './layout.ts';

/** What each rule and check of a preview's profile did. */
export function ruleList(job: Job): Html | undefined {
  const steps = stepsOf(job)?.map(({ line, name, records, examples }) => {
    const heading = html`Line ${line}, <code>${name}</code>: ${records === 0 ? 'never matched' : counted(records, 'record')}`;
    const lines = examples.flatMap(({ id, went, came }) => [
      id,
      ...went.map((field) => `  - ${field}`),
      ...came.map((field) => `  + ${field}`),
    ]);
    return html`<li>${lines.length === 0 ? heading : html`<details><summary>${heading}</summary><pre>${lines.join('\n')}</pre></details>`}</li>`;
  });
  return steps && html`<h2>What <bdi>${requestOf(job).profile?.name}</bdi> did</h2><ul class="notice">${steps}</ul>`;
}
