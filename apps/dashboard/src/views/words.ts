import { html } from 'hono/html';
import type { Html } from './layout.ts';

const MOMENT = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeStyle: 'short', timeZone: 'UTC' });
const DAY = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeZone: 'UTC' });
const MONTH = new Intl.DateTimeFormat('en-GB', { month: 'short', year: 'numeric', timeZone: 'UTC' });

/** The script puts it in the reader's own time zone. */
export function moment(time: string): Html {
  return html`<time datetime="${time}">${MOMENT.format(new Date(time))} UTC</time>`;
}

/** For `2026-03-01` or `2026-03`. */
export function dayOrMonth(name: string): string {
  return (name.length > 7 ? DAY : MONTH).format(new Date(name));
}

/** Reasons are written to follow a colon, and here they stand alone. One that begins with a name is left as it is. */
export function sentence(reason: string): string {
  return reason.replace(
    /^(the|this|there|it|its|a|an|no|only) /,
    (word) => word.charAt(0).toUpperCase() + word.slice(1),
  );
}
