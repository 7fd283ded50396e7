import { expect, test, vi } from 'vitest';
import { messageOf, retry, withAdapters, withDeadline } from '../src/index.ts';

const FOREVER = Number.POSITIVE_INFINITY;
const away = () => vi.fn().mockRejectedValue(new Error('away'));

test('work is tried again after ever longer waits', async () => {
  const work = vi.fn().mockRejectedValueOnce(1).mockRejectedValueOnce(2).mockResolvedValue('there');
  const waits = [];
  expect(await retry(work, { forMs: FOREVER, onRetry: (_, waitMs) => waits.push(waitMs) })).toBe('there');
  expect(waits).toEqual([100, 200]);
});

test.each([
  ['there is no time', { forMs: 0 }],
  ['that cannot help', { forMs: FOREVER, when: () => false }],
  ['the signal has fired', { forMs: FOREVER, signal: AbortSignal.abort() }],
])('work is tried once, and not again, when %s', async (_, options) => {
  const work = away();
  await expect(retry(work, options)).rejects.toThrow('away');
  expect(work).toHaveBeenCalledTimes(1);
});

test('trying ends when time is up', async () => {
  await expect(retry(away(), { forMs: 250 })).rejects.toThrow('away');
});

test('a deadline names what it waited for, and passes on what ends in time', async () => {
  await expect(withDeadline(new Promise(() => {}), 20, 'the query')).rejects.toThrow('the query took more than 0.02 s');
  expect(await withDeadline(Promise.resolve(7), 60_000, 'the query')).toBe(7);
});

test('a connection that failed on each address says so of each', () => {
  const error = new AggregateError([new Error('refused on ::1'), new Error('refused on 127.0.0.1')]);
  expect(messageOf(error)).toBe('refused on ::1; refused on 127.0.0.1');
});

test('adapters are closed last first when a later one cannot be opened, and that error is the one thrown', async () => {
  const closed = [];
  const opening = withAdapters(async (keep) => {
    await keep(Promise.resolve({ close: async () => closed.push('jobs') }));
    await keep(Promise.resolve({ close: () => Promise.reject(closed.push('queue')) }));
    await keep(away()());
  });
  await expect(opening).rejects.toThrow('away');
  expect(closed).toEqual(['queue', 'jobs']);
});
