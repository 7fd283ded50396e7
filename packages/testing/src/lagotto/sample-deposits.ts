const SOURCES = ['wikipedia', 'newsfeed', 'datacite'];

/** Deposits of about 500 bytes. Each of the works is cited from one source, so it has two views. */
export function sampleDeposits(day: string, count: number, works: number): object[] {
  return Array.from({ length: count }, (_, index) => {
    const work = index % works;
    const page = `https://example.org/pages/${day}/${index}`;
    return {
      id: `${day}-${index}`,
      state: 'done',
      message_type: 'relation',
      message_action: 'create',
      subj_id: page,
      obj_id: `http://doi.org/10.5555/WORK.${work}`,
      relation_type_id: 'references',
      source_id: SOURCES[work % SOURCES.length],
      total: 1,
      occurred_at: `${day}T09:00:00Z`,
      timestamp: `${day}T09:05:00Z`,
      subj: { pid: page, title: `Zur Elektrodynamik bewegter Körper, note ${index}`, issued: day, type: 'entry' },
      obj: {},
    };
  });
}
