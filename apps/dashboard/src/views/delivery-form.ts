import { formatBytes } from '@accession/config';
import { html } from 'hono/html';
import { tooLargeReason } from '../actions/receive-upload.ts';
import type { KnownSource } from '../reading/sources.ts';
import type { Html } from './layout.ts';
import { sentence } from './reasons.ts';

/** `upload.js` sends it. */
export function deliveryForm(sources: readonly KnownSource[], source: string | undefined, mostBytes: number): Html {
  const suggestions = sources.map(
    ({ name, isComplete }) => html`<option value="${name}" ${isComplete && 'data-complete'}></option>`,
  );
  return html`
    <form id="deliver" class="card" aria-labelledby="deliver-heading"
      data-most-bytes="${mostBytes}" data-too-large="${sentence(tooLargeReason(mostBytes))}">
      <h2 id="deliver-heading">New delivery</h2>
      <label class="drop">
        <input class="unseen" type="file" name="files" multiple required>
        <strong id="chosen">Drop a file, or <u>choose one</u></strong>
        <small>MARC or RDF, bare or in an archive, up to ${formatBytes(mostBytes)}</small>
      </label>
      <div class="choices">
        <label class="field">Source
          <input name="source" list="sources" value="${source}" placeholder="default" maxlength="255" autocomplete="off" spellcheck="false">
          <small>Who delivered it. One source never changes another’s records.</small>
        </label>
        <p id="source-note" class="notice" role="status" hidden></p>
        <datalist id="sources" data-live>${suggestions}</datalist>
        <fieldset>
          <legend>It holds</legend>
          ${option('radio', 'holds', 'changes', 'New and changed records')}
          ${option('radio', 'holds', 'complete', 'All of the source’s records', 'Those that it lacks are deleted.')}
          ${option('radio', 'holds', 'deletions', 'Records to delete')}
        </fieldset>
        <details>
          <summary>More choices</summary>
          ${option('checkbox', 'replace', 'true', 'Replace RDF records whole', 'Otherwise, property by property.')}
          <label class="field">Encoding
            <input name="encoding" autocomplete="off" spellcheck="false">
            <small>Only where the records’ own label is wrong, like marc-8 or windows-1251.</small>
          </label>
        </details>
        <div class="actions">
          <button class="primary" name="action" value="preview">Preview</button>
          <button name="action" value="load">Load now</button>
        </div>
      </div>
      <ul id="sent" aria-live="polite"></ul>
      <noscript><p class="notice">Uploading needs JavaScript. Without it, put the delivery in the inbox folder.</p></noscript>
    </form>
    <script type="module" src="/assets/upload.js"></script>`;
}

function option(type: 'radio' | 'checkbox', name: string, value: string, label: string, hint?: string): Html {
  return html`
    <label class="option">
      <input type="${type}" name="${name}" value="${value}" ${value === 'changes' && 'checked'} ${type === 'checkbox' && html`autocomplete="off"`}>
      <span>${label}${hint && html` <small>${hint}</small>`}</span>
    </label>`;
}
