import { counted } from '@accession/config';
import { type Job, requestOf, stepsOf } from '@accession/jobs';

/** What each rule and check of a dry run's profile did. */
export function ruleLines(job: Job): string[] {
  const steps = stepsOf(job);
  if (!steps) return [];
  const lines = steps.flatMap(({ line, name, records, examples }) => [
    `  line ${line}, ${name}: ${records === 0 ? 'never matched' : counted(records, 'record')}`,
    ...examples.flatMap(({ id, went, came }) => [
      `    ${id}`,
      ...went.map((field) => `      - ${field}`),
      ...came.map((field) => `      + ${field}`),
    ]),
  ]);
  return [`what ${requestOf(job).profile?.name} did:`, ...lines];
}
