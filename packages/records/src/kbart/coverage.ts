import { restoredNumber } from '../tables/spreadsheet.ts';
import type { Column, Values } from './columns.ts';

/** Where a journal's coverage begins or ends. */
export interface Bound {
  readonly date: string;
  readonly volume: string;
  readonly issue: string;
}

export type OnDoubt = (text: string) => void;

const YEAR_FIRST = /^(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?|(\d\d)(\d\d))?(?:[T ]\d\d?:.*)?$/;
const YEAR_LAST = /^(\d\d?)([-/.])(\d\d?)\2(\d{4})(?: \d\d?:.*)?$/;
const WITH_MONTH_NAME = /^(?:(\d\d?)[ -])?([a-z]{3})[a-z]{0,6}\.?[ -](?:(\d\d?),? )?(\d{4})$/i;
const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const UNITS: Readonly<Record<string, string>> = { D: 'day', M: 'month', Y: 'year' };

/** In ISO 8601. Of a date that can be read in two ways only the year is kept, and any other stays as it is written. */
export function dateIn(values: Values, column: Column, onDoubt: OnDoubt): string {
  const text = inDigits(restoredNumber(values[column]) ?? values[column]);
  if (text === '' || /^(?:present|current|[29]999(?:-12-31)?)$/i.test(text)) return '';
  const [, one, mark, other, lastYear] = YEAR_LAST.exec(text) ?? [];
  const isDayFirst = mark === '.' || Number(one) > 12 || Number(one) === Number(other);
  if (lastYear && !isDayFirst && Number(other) <= 12) {
    onDoubt(`${column} is "${text}", where day and month cannot be told apart, so only the year was kept`);
    return lastYear;
  }
  const yearFirst = YEAR_FIRST.exec(text)?.slice(1).filter(Boolean) ?? [];
  const [year, month, day] = lastYear ? [lastYear, ...(isDayFirst ? [other, one] : [one, other])] : yearFirst;
  if (year && Number(month ?? 1) <= 12 && Number(day ?? 1) <= 31)
    return [year, month, day].flatMap((part) => part?.padStart(2, '0') ?? []).join('-');
  onDoubt(`${column} is "${text}": expected a date like 2020-12-31`);
  return text;
}

/** Undoes what a spreadsheet makes of a date: 2.020, 1 Feb 1987, or its count of days. */
function inDigits(text: string): string {
  if (/^[12][.'\s]\d{3}$/.test(text)) return text.replace(/\D/, '');
  if (/^[1-5]\d{4}$/.test(text)) return new Date(Date.UTC(1899, 11, 30 + Number(text))).toISOString().slice(0, 10);
  const [, dayBefore, name = '', dayAfter, year] = WITH_MONTH_NAME.exec(text) ?? [];
  const month = MONTHS.indexOf(name.toLowerCase()) + 1;
  return month > 0 ? [year, month, dayBefore ?? dayAfter].filter(Boolean).join('-') : text;
}

export function yearOf(date: string): string | undefined {
  return /(?<!\d)[12]\d{3}(?!\d)/.exec(date)?.[0];
}

/** The end is missing where the coverage reaches to the present. */
export function coverageOf(values: Values, onDoubt: OnDoubt): [start: Bound | undefined, end: Bound | undefined] {
  const boundAt = (end: 'first' | 'last'): Bound | undefined => {
    const date = dateIn(values, `date_${end}_issue_online`, onDoubt);
    const [volume = '', issue = ''] = [values[`num_${end}_vol_online`], values[`num_${end}_issue_online`]].map((text) =>
      (restoredNumber(text) ?? text).replace(/^0+(?=\d+$)/, ''),
    );
    return date || volume || issue ? { date, volume, issue } : undefined;
  };
  const [start, end] = [boundAt('first'), boundAt('last')];
  const [from, to] = [start?.date ?? '', end?.date ?? ''];
  if ([from, to].every((date) => /^\d{4}(?:-|$)/.test(date)) && to < from.slice(0, to.length))
    onDoubt(`its coverage ends (${to}) before it starts (${from})`);
  if (end?.volume && !start?.volume) onDoubt('its coverage has a last volume and no first');
  return [start, end];
}

/** Like "1992, vol. 21 to 2007, vol. 36". */
export function coverageInWords(start: Bound | undefined, end: Bound | undefined): string {
  const inWords = ({ date, volume, issue }: Bound): string =>
    [date, volume && `vol. ${volume}`, issue && `no. ${issue}`].filter(Boolean).join(', ');
  if (!start) return end ? `Up to ${inWords(end)}` : '';
  return `${inWords(start)} to ${end ? inWords(end) : 'the present'}`;
}

export function embargoInWords(embargo: string, onDoubt: OnDoubt): string[] {
  const parts = embargo.split(/[;,]/).map((part) => part.trim());
  return parts.filter(Boolean).map((part) => {
    const [, type, count, unit = ''] = /^([PR])(\d+)([DMY])$/.exec(part.toUpperCase()) ?? [];
    if (!type) {
      onDoubt(`embargo_info is "${embargo}": expected one like P1Y or R10Y;P30D`);
      return `Embargo: ${part}`;
    }
    const period = `the most recent ${count === '1' ? `${UNITS[unit]} is` : `${count} ${UNITS[unit]}s are`}`;
    return type === 'P' ? `Embargo: ${period} not available` : `Only ${period} available`;
  });
}
