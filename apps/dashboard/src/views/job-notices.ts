import { counted } from '@accession/config';
import {
  describeNotes,
  describeSkips,
  entriesOf,
  isFinished,
  type Job,
  predecessorLinkOf,
  requestOf,
  undoneBy,
} from '@accession/jobs';
import { UPLOAD_KEPT_DAYS } from '@accession/uploads';
import { html } from 'hono/html';
import { isStoppedByGuard, type JobView } from '../reading/job-view.ts';
import type { UndoState } from '../reading/jobs.ts';
import type { Html } from './layout.ts';
import { jobUrl, uploadUrl } from './links.ts';
import { timeElement } from './parts.ts';
import { sentence } from './reasons.ts';

type Remark = Html | string | false | undefined;

const MOST_IGNORED_SHOWN = 10;
const CHANGED = { source: 'The source has changed', profile: 'The source’s profile has changed' };

const UNDONE: Readonly<Record<UndoState, Remark>> = {
  not: false,
  'under way': 'This job is being undone.',
  partly: 'This job has been partly undone. Undoing it again takes back what can be taken back now.',
  wholly: 'This job has been undone.',
};

export function jobNotices(view: JobView): Html {
  const { job, undone, repeats } = view;
  const { ignored, ignoredNames, read } = entriesOf(job);
  const named = ignoredNames.slice(0, MOST_IGNORED_SHOWN).join(', ') + (ignored > MOST_IGNORED_SHOWN ? ', …' : '');
  const remarks = [
    job.dryRun && remarkOnPreview(view),
    remarkOnKind(job),
    job.state === 'ABORT' && !job.dryRun && remarkOnAbort(job),
    UNDONE[undone],
    repeats[0] &&
      html`It was last delivered again ${timeElement(repeats[0].at)}. That was a repeat, so nothing was loaded.`,
    remarkOnHeldRecords(job),
    describeSkips(job) && `Skipped: ${describeSkips(job)}.`,
    job.pruned && 'Its versions have been pruned, so its records show no fields and it cannot be undone.',
    read > 0 && ignored > 0 && `Ignored, with no records: ${counted(ignored, 'entry', 'entries')} (${named}).`,
    ...describeNotes(job).map((note) => `${sentence(note)}.`),
  ].filter(Boolean);
  const warning = remarkOnChange(view);
  return html`
    ${job.error && !isStoppedByGuard(job) && html`<p class="notice bad">${sentence(job.error.message)}</p>`}
    ${warning && html`<p class="notice warning">${warning}</p>`}
    ${remarks.length > 0 && html`<ul class="notice">${remarks.map((remark) => html`<li>${remark}</li>`)}</ul>`}`;
}

function remarkOnChange({ job, changed, successor, waitingLoad, canLoad }: JobView): Remark {
  if (successor || waitingLoad) return false;
  const { changed: before, follows = '' } = predecessorLinkOf(job);
  if (before) {
    return html`${CHANGED[before]} since <a href="${jobUrl(follows)}">the job that you saw</a>, so nothing was loaded.
      This is a new preview: check it before you load it.`;
  }
  const next = canLoad && job.state === 'DONE' ? ' If you ask to load it, it is previewed again first.' : '';
  return changed && `${CHANGED[changed]} since this preview, so it may be out of date.${next}`;
}

function remarkOnPreview({ job, successor, waitingLoad, canLoad }: JobView): Remark {
  if (waitingLoad) return html`This was a preview. <a href="${uploadUrl(waitingLoad)}">Its load is waiting.</a>`;
  if (successor) return html`This was a preview. <a href="${jobUrl(successor.id)}">${describeSuccessor(successor)}</a>`;
  const isGone = job.state === 'DONE' && job.origin.kind === 'delivery' && !canLoad;
  const gone = ` Its file is not kept here, so to load it, deliver it again. An upload is kept for ${UPLOAD_KEPT_DAYS} days.`;
  return `This is a preview, which changes nothing in the catalogue.${isGone ? gone : ''}`;
}

function describeSuccessor(load: NonNullable<JobView['successor']>): string {
  if (load.dryRun) return 'It was out of date, and has been made again.';
  if (!isFinished(load)) return 'It is being loaded now.';
  if (load.undone === 'wholly') return 'It was loaded, and that has been undone since.';
  if (load.undone !== 'not') return 'It was loaded, and that has been partly undone since.';
  if (load.state !== 'DONE') return `Its load ${load.state === 'ABORT' ? 'was aborted' : 'failed'}.`;
  return load.origin.kind === 'delivery' ? 'The delivery has been loaded since.' : 'It has been carried out since.';
}

function remarkOnKind({ origin, dryRun, counts }: Job): Remark {
  switch (origin.kind) {
    case 'reapply':
      return `A reapply puts all of the source’s records, as they were delivered, through ${origin.profile ? 'its profile' : 'no rules, since it has no profile'}.`;
    case 'removal':
      return `A removal ${dryRun ? 'would delete' : 'deletes'} all of the source’s records. Its profile and its jobs stay.`;
    case 'undo':
      return (
        counts.rejected > 0 && `It left ${counted(counts.rejected, 'record')} alone. Each says why, under “rejected”.`
      );
    default:
      return false;
  }
}

function remarkOnAbort(job: Job): Remark {
  const undone = undoneBy(job);
  if (undone) {
    return html`What was taken back before the abort stays so. To take back the rest, undo
      <a href="${jobUrl(undone)}">that job</a> again.`;
  }
  if (job.origin.kind === 'reapply' || job.origin.kind === 'removal')
    return 'What it changed before the abort stays so. The source’s other records are as they were.';
  if (!job.total) return 'It was aborted while it was being read, so nothing was loaded.';
  return 'What was loaded before the abort stays. The other records are skipped.';
}

/** The outcomes beyond a delivery's own records. */
function remarkOnHeldRecords(job: Job): Remark {
  const held = job.counts.read - (job.total ?? job.counts.read);
  if (job.origin.kind !== 'delivery' || held <= 0) return false;
  const causes = [requestOf(job).complete && 'the delivery lacks', job.skippedBecause.rule && 'the profile now skips'];
  const which = `${counted(held, 'held record')} that ${causes.filter(Boolean).join(' or that ')}`;
  return `After the delivery’s own ${counted(job.total ?? 0, 'record')}, the list has ${which}.`;
}
