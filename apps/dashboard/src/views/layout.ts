import { html } from 'hono/html';
import { isStaff } from '../access/gate.ts';
import type { Exchange } from '../dashboard.ts';

/** Markup in which every value that was put in has been escaped. */
export type Html = ReturnType<typeof html>;

const SECTIONS = {
  Jobs: '/',
  Sources: '/sources',
  Destinations: '/destinations',
  Duplicates: '/duplicates',
  'Record history': '/history',
  Published: '/published',
};

export interface Page {
  readonly title: string;
  /** A page with none has no menu. */
  readonly section?: keyof typeof SECTIONS | 'other';
  readonly body: Html;
  /** How soon the script fetches the page again, to renew its `data-live` parts. */
  readonly refreshMs?: number;
  /** What the search box holds. */
  readonly searched?: string;
}

export function render(
  c: Exchange,
  { title, section, body, refreshMs = 0, searched }: Page,
): Response | Promise<Response> {
  const fault = isStaff(c) && c.get('publishFault');
  return c.html(html`<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${title} · Accession</title>
    <link rel="icon" href="/assets/icon.svg">
    <link rel="stylesheet" href="/assets/base.css">
    <link rel="stylesheet" href="/assets/pages.css">
    <link rel="stylesheet" href="/assets/search.css">
    <link rel="stylesheet" href="/assets/sources.css">
    <script type="module" src="/assets/live.js"></script>
  </head>
  <body>
    <a class="skip" href="#main">Skip to the content</a>
    <header class="masthead">
      <a class="brand" href="/"><img src="/assets/icon.svg" alt="" width="26" height="26">Accession</a>
      ${section && menu(section)}
      ${section && isStaff(c) && searchBox(searched)}
      ${c.get('caller') === 'signed in' && html`<form method="post" action="/sign-out"><button class="plain">Sign out</button></form>`}
    </header>
    <p id="offline" class="notice bad" role="alert" hidden>The server does not answer, so this page may be out of date.</p>
    <p id="announcer" class="unseen" role="status"></p>
    <main id="main" tabindex="-1" data-refresh="${refreshMs}">
      ${fault && html`<p class="notice bad" role="alert">Nothing is public until this is mended: ${fault}</p>`}
      ${body}
    </main>
  </body>
</html>`);
}

function menu(current: Page['section']): Html {
  const links = Object.entries(SECTIONS).map(
    ([name, url]) => html`<a href="${url}" aria-current="${name === current ? 'page' : 'false'}">${name}</a>`,
  );
  return html`<nav aria-label="Sections">${links}</nav>`;
}

function searchBox(text = ''): Html {
  return html`
    <form class="find" role="search" aria-label="Held records" action="/search">
      <input type="search" name="q" value="${text}" dir="auto" maxlength="2000" spellcheck="false"
        aria-label="Search the held records" placeholder="Title, ISBN or id">
      <button>Search</button>
    </form>`;
}
