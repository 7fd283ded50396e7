import type * as PromClient from 'prom-client';

/** One family in Prometheus's text format. Each is asked on its own, so that one that fails hides no other. */
export interface Metric {
  text(): Promise<string>;
}

/** It is read at each scrape, and left out while it has no value. */
export function gauge(name: string, help: string, read: () => Promise<number | undefined>): Metric {
  return gaugeOf(name, help, [], async () => {
    const value = await read();
    return value === undefined ? [] : [[{}, value]];
  });
}

/** The same, with a number for each value of a label. */
export function labelledGauge(
  name: string,
  help: string,
  label: string,
  read: () => Promise<Iterable<readonly [string, number]>>,
): Metric {
  return gaugeOf(name, help, [label], async () => [...(await read())].map(([key, value]) => [{ [label]: key }, value]));
}

/** Its label's values are fixed, and each is there from the start, so that a first increase shows as one. */
export function counter<Value extends string>(
  name: string,
  help: string,
  { label, values }: { readonly label: string; readonly values: readonly Value[] },
): Metric & { count(value: Value): void } {
  const made = loadClient().then(({ Counter }) => {
    const metric = new Counter({ name, help, labelNames: [label], registers: [] });
    for (const value of values) metric.labels(value).inc(0);
    return metric;
  });
  return { text: () => made.then(textOf), count: (value) => void made.then((metric) => metric.labels(value).inc()) };
}

export function histogram(
  name: string,
  help: string,
  bounds: readonly number[],
): Metric & { observe(value: number): void } {
  const made = loadClient().then(({ Histogram }) => new Histogram({ name, help, buckets: [...bounds], registers: [] }));
  return { text: () => made.then(textOf), observe: (value) => void made.then((metric) => metric.observe(value)) };
}

function gaugeOf(
  name: string,
  help: string,
  labelNames: readonly string[],
  read: () => Promise<[labels: Record<string, string>, value: number][]>,
): Metric {
  return {
    async text(): Promise<string> {
      const metric = new (await loadClient()).Gauge({ name, help, labelNames, registers: [] });
      // With no label, it would begin at 0.
      metric.remove({});
      for (const [labels, value] of await read()) metric.set(labels, value);
      return textOf(metric);
    },
  };
}

async function textOf(metric: PromClient.Metric): Promise<string> {
  const registry = new (await loadClient()).Registry();
  registry.registerMetric(metric);
  return registry.metrics();
}

// Only services have metrics, and a command starts sooner without the library.
async function loadClient(): Promise<Omit<typeof PromClient, 'default'>> {
  return (await import('prom-client')).default;
}
