/* Small pieces of markup that many pages use. */
import { html } from 'hono/html';
import type { Html } from './layout.ts';

const MOMENT = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeStyle: 'short', timeZone: 'UTC' });
const DAY = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeZone: 'UTC' });
const MONTH = new Intl.DateTimeFormat('en-GB', { month: 'short', year: 'numeric', timeZone: 'UTC' });

export function emptyState(heading: string, advice: Html | string): Html {
  return html`<div class="empty"><p><strong>${heading}</strong></p><p>${advice}</p></div>`;
}

export function postButton(url: string, label: string, look?: 'primary'): Html {
  return html`<form method="post" action="${url}"><button class="${look}">${label}</button></form>`;
}

/** A list of names and values. Those with no value are left out. */
export function definitionList(values: Readonly<Record<string, Html | string | false | null | undefined>>): Html {
  const items = Object.entries(values).map(
    ([name, value]) => value && html`<div><dt>${name}</dt><dd>${value}</dd></div>`,
  );
  return html`<dl class="definitions">${items}</dl>`;
}

/** A time in UTC, which `live.js` rewrites in the reader's own time zone. */
export function timeElement(time: string): Html {
  return html`<time datetime="${time}">${MOMENT.format(new Date(time))} UTC</time>`;
}

/** For `2026-03-01` or `2026-03`. */
export function dayOrMonth(name: string): string {
  return (name.length > 7 ? DAY : MONTH).format(new Date(name));
}
