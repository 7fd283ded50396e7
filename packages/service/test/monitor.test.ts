import { UsageError } from '@accession/config';
import { freePort } from '@accession/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import { counter, gauge, histogram, labelledGauge, Monitor, openMonitorPort, whileStarting } from '../src/index.ts';

test("metrics are in Prometheus's text format, and one that fails is left out", async () => {
  const monitor = new Monitor();
  const fruit = counter('fruit_total', 'Fruit.', { label: 'kind', values: ['apple', 'pear'] });
  const waits = histogram('wait_seconds', 'Waits.', [1, 5]);
  const broken = gauge('broken', 'Fails.', () => Promise.reject(new Error('away')));
  monitor.add(fruit, broken, waits);
  fruit.count('pear');
  for (const seconds of [1, 2.5, 9]) waits.observe(seconds);

  const { body } = await monitor.metrics();
  expect(body.slice(body.indexOf('# HELP fruit')).split('\n')).toEqual([
    ...['# HELP fruit_total Fruit.', '# TYPE fruit_total counter'],
    ...['fruit_total{kind="apple"} 0', 'fruit_total{kind="pear"} 1'],
    ...['# HELP wait_seconds Waits.', '# TYPE wait_seconds histogram'],
    ...['wait_seconds_bucket{le="1"} 1', 'wait_seconds_bucket{le="5"} 2', 'wait_seconds_bucket{le="+Inf"} 3'],
    ...['wait_seconds_sum 12.5', 'wait_seconds_count 3', ''],
  ]);
});

test("a label's value is escaped, and a gauge with no value has no line", async () => {
  const named = labelledGauge('behind', 'Behind.', 'name', async () => [['a "b"\\\n', 2]]);
  expect(await named.text()).toContain('\nbehind{name="a \\"b\\"\\\\\\n"} 2\n');
  expect(await gauge('age', 'Age.', async () => undefined).text()).toBe('# HELP age Age.\n# TYPE age gauge\n');
});

test('a server that is silent is named, and gets no second question until it answers', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const monitor = new Monitor();
  let answer;
  const answered = new Promise((resolve) => {
    answer = resolve;
  });
  const probe = vi.fn(() => answered);
  monitor.watch('the slow one', probe);
  monitor.watch('the quick one', async () => {});

  const health = monitor.health();
  await vi.advanceTimersByTimeAsync(3000);
  expect(await health).toMatchObject({ status: 503, body: '{"status":"waiting for the slow one"}' });
  expect((await monitor.metrics()).body).toContain('\naccession_healthy 0\n');
  expect(probe).toHaveBeenCalledTimes(1);

  answer();
  await vi.advanceTimersByTimeAsync(0);
  expect(await monitor.health()).toMatchObject({ status: 200, body: '{"status":"ok"}' });
});

test('no port is opened unless one is set, and one that is taken is named', async () => {
  const open = (MONITOR_PORT) => openMonitorPort(new Monitor(), { MONITOR_HOST: '127.0.0.1', MONITOR_PORT });
  expect(await open(undefined)).toBeUndefined();
  const port = await freePort();
  const listener = await open(port);
  onTestFinished(() => listener.close());
  expect((await fetch(`http://127.0.0.1:${port}/other`)).status).toBe(404);
  await expect(open(port)).rejects.toThrow(UsageError);
  await expect(open(port)).rejects.toThrow(`MONITOR_PORT ${port}`);
});

test('a service that is starting refuses all work, and then has its port', async () => {
  const place = { HOST: '127.0.0.1', PORT: await freePort() };
  const ask = async () => {
    const reply = await fetch(`http://127.0.0.1:${place.PORT}/export-tasks`, { method: 'POST' });
    return [reply.status, await reply.json()];
  };
  expect(await whileStarting(new Monitor(), place, ask)).toEqual([503, { status: 'starting' }]);
  await expect(ask()).rejects.toThrow('fetch failed');
});
