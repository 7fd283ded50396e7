/** One family in Prometheus's text format. Names and labels are ours and never a user's, so nothing needs escaping. */
export interface Metric {
  readonly name: string;
  readonly help: string;
  readonly type: 'counter' | 'gauge' | 'histogram';
  /** Each is what follows the name in its line, such as `_count` or `{outcome="created"}`, and a value. */
  samples(): Promise<readonly (readonly [string, number])[]>;
}

/** It is read at each scrape, and left out while it has no value. */
export function gauge(name: string, help: string, read: () => Promise<number | undefined>): Metric {
  const samples = async (): Promise<[string, number][]> => {
    const value = await read();
    return value === undefined ? [] : [['', value]];
  };
  return { name, help, type: 'gauge', samples };
}

/** Its label's values are fixed, and each is there from the start, so that a first increase shows as one. */
export function counter<Value extends string>(
  name: string,
  help: string,
  { label, values }: { readonly label: string; readonly values: readonly Value[] },
): Metric & { count(value: Value): void } {
  const counts = new Map(values.map((value) => [value, 0]));
  return {
    name,
    help,
    type: 'counter',
    samples: async () => [...counts].map(([value, count]) => [`{${label}="${value}"}`, count]),
    count: (value) => void counts.set(value, (counts.get(value) ?? 0) + 1),
  };
}

export function histogram(
  name: string,
  help: string,
  bounds: readonly number[],
): Metric & { observe(value: number): void } {
  const buckets = bounds.map((bound) => ({ bound, count: 0 }));
  const all = { count: 0, sum: 0 };
  return {
    name,
    help,
    type: 'histogram',
    samples: async () => [
      ...buckets.map(({ bound, count }) => [`_bucket{le="${bound}"}`, count] as const),
      ['_bucket{le="+Inf"}', all.count],
      ['_sum', all.sum],
      ['_count', all.count],
    ],
    observe(value) {
      for (const bucket of buckets) if (value <= bucket.bound) bucket.count++;
      all.count++;
      all.sum += value;
    },
  };
}

export async function textOf(metric: Metric): Promise<string> {
  const { name, help, type } = metric;
  const lines = (await metric.samples()).map(([rest, value]) => `${name}${rest} ${value}\n`);
  return `# HELP ${name} ${help}\n# TYPE ${name} ${type}\n${lines.join('')}`;
}
