import { parsed, type Value } from '@accession/config';
import { createTask, parse } from 'node-cron';
import { pause } from './waiting.ts';

export interface CronPattern {
  /** As it was given. */
  readonly text: string;
  readonly isEveryHour: boolean;
  /** Whether it names this reading of a clock, which is given as if the clock showed UTC. */
  matches(reading: Date): boolean;
  /** The times of day that it names, in order, as seconds since midnight. */
  timesOfDay(): number[];
}

/**
 * node-cron reads the pattern, but its timer is not used: it wants both day fields to match, skips a time that a
 * change of the clocks removes, and drops a tick that comes while the event loop is busy.
 */
export const cronPattern: Value<CronPattern> = parsed('a cron pattern of five fields, or six with seconds', (text) => {
  const fields = text.trim().split(/\s+/);
  const { second, minute, hour, dayOfMonth, month, dayOfWeek } = parse(fields.join(' '));
  const eitherDay = dayOfMonth.length < 31 && dayOfWeek.length < 7;
  const patterns = eitherDay ? [fields.with(-1, '*'), fields.with(-3, '*')] : [fields];
  const tasks = patterns.map((pattern) => createTask(pattern.join(' '), () => {}, { timezone: 'UTC' }));
  // node-cron would keep every task for ever, and profiles are read again and again.
  for (const task of tasks) task.destroy();
  return {
    text,
    isEveryHour: hour.length === 24,
    // node-cron's own test is too slow to ask of every second that a sleeping machine has missed.
    matches: (reading) =>
      second.includes(reading.getUTCSeconds()) &&
      minute.includes(reading.getUTCMinutes()) &&
      hour.includes(reading.getUTCHours()) &&
      month.includes(reading.getUTCMonth() + 1) &&
      tasks.some((task) => task.match(reading)),
    timesOfDay: () =>
      hour.flatMap((h) => minute.flatMap((m) => second.map((s) => h * 3600 + m * 60 + s))).sort((a, b) => a - b),
  };
});

export interface ScheduleOptions {
  readonly zone: 'local' | 'UTC';
  readonly signal: AbortSignal;
  /** Also does the work at the start. */
  readonly atOnce?: boolean;
}

const SECOND_MS = 1000;
const MOST_DAYS_BETWEEN_TICKS = 4 * 366;
const LONGEST_CLOCK_CHANGE_MS = 3 * 60 * 60 * 1000;

/**
 * Does the work at each tick, and returns once the signal has fired and the work in hand has ended. Ticks that pass
 * during the work, or while the process cannot run, give one more run at once. Work that throws ends the schedule.
 */
export async function runOnSchedule(
  pattern: CronPattern,
  work: () => Promise<void>,
  { zone, signal, atOnce }: ScheduleOptions,
): Promise<void> {
  let seen = readClock(zone);
  if (atOnce) await work();
  for (;;) {
    await pause(SECOND_MS - (Date.now() % SECOND_MS), signal);
    if (signal.aborted) return;
    const reading = readClock(zone);
    // When the clocks go back, a pattern for set hours has had its tick. One for every hour goes on.
    if (reading < seen && !pattern.isEveryHour && seen - reading <= LONGEST_CLOCK_CHANGE_MS) continue;
    const isDue = hasTick(pattern, reading < seen ? reading : seen + SECOND_MS, reading);
    seen = reading;
    if (isDue) await work();
  }
}

/** The first tick after that time, in the local zone. A pattern for the 30th of February has none. */
export function nextTick(pattern: CronPattern, after: Date): Date | undefined {
  const times = pattern.timesOfDay();
  const [year, month, first] = [after.getFullYear(), after.getMonth(), after.getDate()];
  const passed = after.getHours() * 3600 + after.getMinutes() * 60 + after.getSeconds();
  for (let day = first; day <= first + MOST_DAYS_BETWEEN_TICKS; day++) {
    if (!pattern.matches(new Date(Date.UTC(year, month, day, 0, 0, times[0])))) continue;
    const at = (seconds: number): Date => new Date(year, month, day, 0, 0, seconds);
    const time = times.find((seconds) => (day > first || seconds > passed) && at(seconds) > after);
    if (time !== undefined) return at(time);
  }
  return undefined;
}

function readClock(zone: ScheduleOptions['zone']): number {
  const now = new Date();
  const offsetMs = zone === 'UTC' ? 0 : now.getTimezoneOffset() * 60 * SECOND_MS;
  return now.getTime() - now.getMilliseconds() - offsetMs;
}

function hasTick(pattern: CronPattern, first: number, last: number): boolean {
  for (let reading = first; reading <= last; reading += SECOND_MS) if (pattern.matches(new Date(reading))) return true;
  return false;
}
