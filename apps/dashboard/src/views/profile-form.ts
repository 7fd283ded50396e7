import { counted, formatCount } from '@accession/config';
import type { Draft, DraftRefused, OpenedProfile, Part } from '@accession/sources/editing';
import { html } from 'hono/html';
import type { RuleTrial } from '../reading/rule-trial.ts';
import type { SourceView } from '../reading/sources.ts';
import type { Html } from './layout.ts';
import { sourceUrl, withQuery } from './links.ts';
import { postButton } from './parts.ts';
import { sentence } from './reasons.ts';
import { stepItem } from './rules.ts';

/** What was sent in the form, and what came of it. */
export interface Editing {
  readonly draft?: Draft;
  readonly version?: string;
  readonly only?: string | undefined;
  readonly trial?: RuleTrial | undefined;
  readonly refusal?: DraftRefused;
  /** It was refused because the file has changed. */
  readonly isOutdated?: boolean;
  readonly wasSaved?: boolean;
}

const BOXES = {
  rules: {
    label: 'Rules',
    about: 'They edit or skip each MARC record, in this order.',
    example: '- drop: 9XX\n- set: 856$z\n  to: Online access',
  },
  checks: {
    label: 'Checks',
    about: 'After the rules, they reject a record or warn about it.',
    example: '- require: [245$a, 856$u]\n- warn: no subject\n  unless: { 6XX: { matches: . } }',
  },
};
const [FEWEST_ROWS, MOST_ROWS] = [7, 30];

export function profileForm({ name, profile, isLoaded }: SourceView, editing: Editing): Html {
  const { draft, trial, only, refusal, wasSaved } = editing;
  const heading = html`<h2 id="profile">Rules and checks</h2>`;
  if (typeof profile === 'string') {
    return html`${heading}<p class="notice warning">${sentence(profile)}.</p>
      ${draft && html`<p>Nothing was saved. This is what you wrote:</p>${draftText(draft)}`}`;
  }
  // Once the user has been shown what the file says now, saving again may overwrite it.
  const version = (!editing.isOutdated && editing.version) || profile.version;
  const shown = draft ?? profile.draft;
  const comparable = ({ rules, checks }: Draft): string =>
    JSON.stringify([rules, checks].map((text) => text.trimEnd().split(/\r\n?|\n/)));
  return html`
    ${heading}
    ${wasSaved && html`<p class="notice" role="status"><strong>Saved.</strong> New deliveries follow these rules and checks. The held records stay as they are until you reapply.</p>`}
    ${profile.whyUnsavable && !refusal && html`<p class="notice warning">${profile.whyUnsavable}. You can still try rules here, and copy them into the file.</p>`}
    <form id="draft" method="post" action="${sourceUrl(name)}#outcome" ${comparable(shown) !== comparable(profile.draft) && 'data-unsaved'}>
      <input type="hidden" name="version" value="${version}">
      <div class="columns">${box('rules', shown, refusal)}${box('checks', shown, refusal)}</div>
      <div class="actions">
        ${isLoaded && html`<label class="field">Try only this record <input name="only" value="${only}" placeholder="Its id, or leave empty"></label>`}
        ${isLoaded && html`<button name="try">Try on held records</button>`}
        ${!profile.whyUnsavable && html`<button name="save" class="primary">Save</button>`}
      </div>
      <p class="remark">Rules and checks are kept in <code><bdi>config/sources/${profile.name}</bdi></code>. Its other keys, such as addresses and passwords, are edited only in that file.</p>
    </form>
    <div id="outcome">${refusal && refusalNotice(refusal, editing, profile)}${trial && trialReport(trial)}</div>
    ${isLoaded && reapplyOffer(name)}
    <script type="module" src="/assets/draft.js"></script>`;
}

/** A browser drops one line break at the start of a box, so one is put there. */
function box(part: Part, draft: Draft, refusal: DraftRefused | undefined): Html {
  const { label, about, example } = BOXES[part];
  const rows = Math.max(FEWEST_ROWS, ...[draft.rules, draft.checks].map((text) => text.split('\n').length + 1));
  return html`
    <div class="field">
      <label for="${part}">${label}</label><small id="about-${part}">${about}</small>
      <textarea id="${part}" name="${part}" rows="${Math.min(rows, MOST_ROWS)}" wrap="off" spellcheck="false" autocapitalize="off"
        aria-describedby="about-${part}" aria-invalid="${String(refusal?.place?.part === part)}"
        placeholder="${`For example:\n${example}`}">${`\n${draft[part]}`}</textarea>
    </div>`;
}

function refusalNotice({ message, place }: DraftRefused, { draft, isOutdated }: Editing, profile: OpenedProfile): Html {
  const line = place && draft?.[place.part].split(/\r\n?|\n/)[place.line - 1];
  return html`
    <div class="notice bad" role="alert">
      <p><strong>Nothing was saved.</strong> ${sentence(message).replace(/^line/, 'Line')}${!line && '.'}</p>
      ${line && html`<pre class="card">${line}</pre>`}
      ${
        isOutdated &&
        html`<p>Your text is still in the boxes. Saving again puts it in place of what the file has now, which is this:</p>
          ${draftText(profile.draft)}`
      }
    </div>`;
}

function draftText({ rules, checks }: Draft): Html {
  return html`<pre class="card">${`rules:\n${rules}\n\nchecks:\n${checks}`}</pre>`;
}

function trialReport({ counts, steps, isSample, only }: RuleTrial): Html {
  const { edited, unedited, skipped, rejected } = counts;
  const tried = edited + unedited + skipped + rejected;
  if (tried === 0) {
    return html`<p class="notice warning" role="status">The source has no MARC record ${only ? html`with the id <code>${only}</code>` : 'to try them on'}.</p>`;
  }
  const outcomes = Object.entries({ edited, 'left as delivered': unedited, skipped, rejected })
    .filter(([, count]) => count > 0)
    .map(([word, count]) => `${formatCount(count)} would be ${word}`);
  const items = steps.map((step) =>
    stepItem(step, /^(require|reject|warn) /.test(step.name) ? 'Checks, line' : 'Rules, line', tried === 1),
  );
  return html`
    <p role="status"><strong>Tried on ${isSample && 'the first '}${counted(tried, 'record')}, as delivered:</strong>
      ${outcomes.join(', ')}. Nothing was saved or changed.</p>
    ${items.length > 0 && html`<ul class="notice">${items}</ul>`}`;
}

function reapplyOffer(source: string): Html {
  return html`
    <div id="reapply" class="heading part">
      <div>
        <h2>Reapply</h2>
        <p class="remark">Puts all of the source’s records, as they were delivered, through the saved profile. You see a preview first.</p>
      </div>
      <div class="actions">${postButton(withQuery('/source/reapply', { source }), 'Preview a reapply')}</div>
    </div>
    <p id="unsaved" class="notice warning" hidden>The boxes above have changes that are not saved. Save them before you reapply.</p>`;
}
