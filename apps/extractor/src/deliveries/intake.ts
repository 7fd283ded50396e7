import type { Logger } from '@accession/logger';
import { counter, type Monitor, pause } from '@accession/service';
import { type FindOptions, findDeliveries, isPassedOver } from './find.ts';
import { type Handler, type NotTaken, type Result, takeDelivery } from './take.ts';

/** Where deliveries come from, and what is done with each. */
export interface Intake extends Omit<FindOptions, 'onUnreadable'> {
  readonly paths: readonly string[];
  readonly handle: Handler;
  /** Deliveries of one source keep their order, or an older record could replace a newer. Raw mode has no sources. */
  readonly sourceOf?: ((path: string) => string) | undefined;
  readonly leaseSeconds: number;
  readonly log: Logger;
  readonly signal: AbortSignal;
  /** Awaited for each file that stays where it is because of a fault of its own. */
  readonly onLeft?: ((path: string, reason: string) => Promise<void>) | undefined;
  readonly onResult?: ((result: Result) => void) | undefined;
}

const BUSY_POLL_MS = 200;

/**
 * Takes every delivery that is there now. It waits for those that another extractor has, since that one may have
 * died on another machine, and they would then be left without a word.
 */
export async function takeAll(intake: Intake): Promise<void> {
  const onUnreadable = (error: Error): void => reportUnreadable(intake, error);
  let waiting = await findDeliveries(intake.paths, { ...intake, onUnreadable });
  for (const path of waiting.filter(isPassedOver)) intake.log.warn({ delivery: path }, 'passed over for its name');
  waiting = waiting.filter((path) => !isPassedOver(path));

  while (waiting.length > 0) {
    const busy: string[] = [];
    const heldUp = new Set<string>();
    for (const path of waiting) {
      intake.signal.throwIfAborted();
      const source = intake.sourceOf?.(path) ?? path;
      if (!heldUp.has(source) && (await takeAndReport(intake, path)).kind !== 'busy') continue;
      heldUp.add(source);
      busy.push(path);
    }
    if (busy.length > 0) await pause(BUSY_POLL_MS, intake.signal);
    waiting = busy;
  }
}

/** `told` is the reason for waiting that has been logged already, and is not logged again. */
export async function takeAndReport(intake: Intake, path: string, told?: string): Promise<Result | NotTaken> {
  const result = await takeDelivery(path, intake.handle, intake.leaseSeconds);
  if (result.kind === 'busy' || result.kind === 'gone') return result;
  if (result.kind === 'failed') await intake.onLeft?.(path, result.reason);
  if (result.kind !== 'waiting' || result.reason !== told) report(intake, result);
  return result;
}

export function reportUnreadable(intake: Intake, error: NodeJS.ErrnoException): void {
  const { path = '', code } = error;
  report(intake, { kind: 'failed', path, reason: `the folder ${path} cannot be listed (${code})` });
}

function report({ log, onResult }: Intake, result: Result): void {
  if (result.kind === 'done') log.info({ delivery: result.path }, result.summary);
  else log.error({ delivery: result.path }, `${result.kind === 'waiting' ? 'it waits: ' : ''}${result.reason}`);
  onResult?.(result);
}

/** Adds the extractor's metric to the monitor, and gives the `onResult` that feeds it. */
export function measureDeliveries(monitor: Monitor): (result: Result) => void {
  const deliveries = counter('accession_deliveries_total', 'Deliveries that this process took from a folder.', {
    label: 'result',
    values: ['done', 'failed'],
  });
  monitor.add(deliveries);
  return ({ kind }) => kind !== 'waiting' && deliveries.count(kind);
}
