import { counted, formatCount } from '@accession/config';
import { html } from 'hono/html';
import type { Period } from '../reading/days.ts';
import type { Html } from './layout.ts';
import { dayOrMonth } from './parts.ts';

/** A day with one change must show beside a day with a million. */
const LEAST_PERCENT = 1;

export function chart(periods: readonly Period[]): Html {
  const most = periods.reduce((most, { changes }) => Math.max(most, changes), 0);
  const sum = periods.reduce((sum, { changes }) => sum + changes, 0);
  const top = roundTop(most);
  const bars = periods.map(({ name, changes }, index) => {
    const height = Math.max((100 * changes) / top, LEAST_PERCENT);
    return (
      changes > 0 &&
      html`<rect x="${index + 0.12}" y="${(100 - height).toFixed(2)}" width="0.76" height="${height.toFixed(2)}"><title>${dayOrMonth(name)}: ${counted(changes, 'change')}</title></rect>`
    );
  });
  const dates = [0, periods.length >> 1, -1].map((index) => dayOrMonth(periods.at(index)?.name ?? ''));
  return html`
    <figure class="card chart">
      <figcaption><b>${counted(sum, 'change')}</b> <span class="quiet">from ${dates[0]} to ${dates[2]}</span></figcaption>
      <div class="scale" aria-hidden="true">${[top, top / 2, 0].map((value) => html`<small>${formatCount(value)}</small>`)}</div>
      <svg viewBox="0 0 ${periods.length} 100" preserveAspectRatio="none" role="img" aria-label="The highest bar has ${counted(most, 'change')}.">
        <path d="M0 0H${periods.length}M0 50H${periods.length}M0 100H${periods.length}"/>${bars}
      </svg>
      <div class="dates" aria-hidden="true">${dates.map((date) => html`<small>${date}</small>`)}</div>
    </figure>`;
}

/** A round number at or above the highest bar, whose half is whole too. */
function roundTop(most: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(most, 1)));
  const tops = [12, 16, 20, 30, 40, 60, 80, 100].map((tenths) => (tenths * power) / 10);
  return tops.find((top) => top >= most && top % 2 === 0) ?? most;
}
