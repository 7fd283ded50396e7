import { parsed, type Value } from '@accession/config';
import type { Logger } from '@accession/logger';

/** The hours of each day in which no chunk is started, in local time. */
export interface OfflinePeriod {
  readonly startHour: number;
  readonly hours: number;
}

export const offlinePeriod: Value<OfflinePeriod> = parsed('a starting hour 0-23 and a length in hours', (text) => {
  const [, start, length] = /^\s*(\d+)\s*,\s*(\d+(?:\.\d+)?)\s*$/.exec(text) ?? [];
  const period = { startHour: Number(start), hours: Number(length) };
  return period.startHour <= 23 && period.hours <= 24 ? period : undefined;
});

function isOffline(period: OfflinePeriod, now: Date): boolean {
  const hour = now.getHours() + now.getMinutes() / 60;
  return (hour - period.startHour + 24) % 24 < period.hours;
}

/** Tells whether the period is on, and logs when it has begun or ended. */
export class OfflineWatch {
  readonly #period: OfflinePeriod | undefined;
  readonly #log: Logger;
  #wasOn = false;

  constructor(period: OfflinePeriod | undefined, log: Logger) {
    this.#period = period;
    this.#log = log;
  }

  isOn(): boolean {
    if (!this.#period) return false;
    const isOn = isOffline(this.#period, new Date());
    if (isOn && !this.#wasOn)
      this.#log.info(`OFFLINE_PERIOD has begun: no chunk is started until ${endOf(this.#period)}`);
    if (!isOn && this.#wasOn) this.#log.info('OFFLINE_PERIOD has ended: loading goes on');
    this.#wasOn = isOn;
    return isOn;
  }
}

function endOf({ startHour, hours }: OfflinePeriod): string {
  const minutes = Math.ceil((startHour + hours) * 60) % (24 * 60);
  return [Math.floor(minutes / 60), minutes % 60].map((part) => String(part).padStart(2, '0')).join(':');
}
