import type { PublishFile } from '@accession/publishing';
import { INDEX_KEY } from '@accession/query-api';
import { html } from 'hono/html';
import type { Export } from '../reading/dumps.ts';
import type { Html, Page } from './layout.ts';
import { definitionList, emptyState } from './parts.ts';
import { dumpList } from './published.ts';

/** Only what the public may read. */
export interface PublicContents {
  readonly file: PublishFile;
  readonly exports: readonly Export[];
  readonly hasQueryApi: boolean;
  readonly hasOaiPmh: boolean;
}

export function frontPage({ file, exports, hasQueryApi, hasOaiPmh }: PublicContents): Page {
  const { title = 'Published records', description, publisher, license, contact, base = '/' } = file;
  const services = [
    hasQueryApi && service('Query API', `/${INDEX_KEY}`, base + INDEX_KEY, 'Each day’s changes, as JSON'),
    hasOaiPmh && service('OAI-PMH', '/oai?verb=Identify', `${base}oai`, 'For harvesters'),
  ].filter(Boolean);
  const body = html`
    <div class="heading" id="front-page"><h1>${title}</h1><a class="button" href="/sign-in">Sign in</a></div>
    ${description && html`<p>${description}</p>`}
    ${definitionList({
      Publisher: publisher,
      Licence: license && html`<a href="${license}" rel="license">${license}</a>`,
      Contact: contact && html`<a href="mailto:${contact}">${contact}</a>`,
    })}
    <div class="columns">
      <section>
        <h2>Latest dumps</h2>
        ${exports.length > 0 ? exports.map(dumpList) : emptyState('No dumps just now', 'They will be listed here when they have been written.')}
      </section>
      ${services.length > 0 && html`<section><h2>Following the changes</h2><ul class="card rows files">${services}</ul></section>`}
    </div>`;
  return { title, body };
}

function service(name: string, link: string, address: string, about: string): Html {
  return html`<li><div><a class="name" href="${link}">${name}</a><small>${about}: <bdi>${address}</bdi></small></div></li>`;
}
