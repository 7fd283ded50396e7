import { integer, oneOf, type Value, yesOrNo } from '@accession/config';
import { STATUSES } from '@accession/jobs';
import type { Exchange } from '../dashboard.ts';
import type { OutcomeQuery } from '../reading/records.ts';
import { Refusal } from '../refusal.ts';

const USUAL_OUTCOMES = 50;
const MOST_OUTCOMES = 1000;
const MOST_PAGES = 100_000;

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

export function outcomeQueryIn(c: Exchange): OutcomeQuery {
  return {
    status: choiceIn(c, 'status', STATUSES),
    after: parameter(c, 'after', integer(0)) ?? 0,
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
