import { integer, oneOf, type Value, yesOrNo } from '@accession/config';
import { STATUSES } from '@accession/jobs';
import type { Exchange } from '../dashboard.ts';
import { type JobQuery, STATE_FILTERS } from '../reading/jobs.ts';
import type { OutcomeQuery } from '../reading/outcomes.ts';
import { Refusal } from '../refusal.ts';

const USUAL_OUTCOMES = 50;
const MOST_OUTCOMES = 1000;
const MOST_PAGES = 100_000;

const DAY: Value<string> = {
  parse: (text) => (/^\d{4}-\d\d-\d\d$/.test(text) && !Number.isNaN(Date.parse(text)) ? text : undefined),
  expected: 'a day, like 2026-03-01',
};

export function choiceIn<const Word extends string>(
  c: Exchange,
  name: string,
  words: readonly Word[],
): Word | undefined {
  return parameter(c, name, oneOf(words));
}

/** A flag with no value is set. */
export function flagIn(c: Exchange, name: string): boolean {
  return c.req.query(name) === '' || (parameter(c, name, yesOrNo) ?? false);
}

export function pageIn(c: Exchange): number | undefined {
  return parameter(c, 'page', integer(1, MOST_PAGES));
}

export function sourceIn(c: Exchange): string | undefined {
  return c.req.query('source')?.replaceAll('\0', '\ufffd') || undefined;
}

export function jobQueryIn(c: Exchange): JobQuery {
  const [from, to] = [parameter(c, 'from', DAY), parameter(c, 'to', DAY)];
  const state = choiceIn(c, 'state', Object.keys(STATE_FILTERS) as (keyof typeof STATE_FILTERS)[]);
  return { source: sourceIn(c), state, from, to, zone: from || to ? zoneIn(c) : undefined };
}

/** A browser may know a zone that we do not. */
function zoneIn(c: Exchange): string | undefined {
  try {
    return new Intl.DateTimeFormat('en', { timeZone: c.req.query('zone') || 'UTC' }).resolvedOptions().timeZone;
  } catch {
    return undefined;
  }
}

export function sequenceIn(c: Exchange, name: string): number | undefined {
  return parameter(c, name, integer(0));
}

export function outcomeQueryIn(c: Exchange): OutcomeQuery {
  return {
    status: choiceIn(c, 'status', STATUSES),
    after: sequenceIn(c, 'after') ?? 0,
    limit: parameter(c, 'limit', integer(1, MOST_OUTCOMES)) ?? USUAL_OUTCOMES,
  };
}

function parameter<T>(c: Exchange, name: string, { parse, expected }: Value<T>): T | undefined {
  const text = c.req.query(name);
  if (!text) return undefined;
  const value = parse(text);
  if (value === undefined) throw new Refusal(400, `${name} is ${JSON.stringify(text)}: expected ${expected}`);
  return value;
}
