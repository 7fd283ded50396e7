import { deliveredText, type Known } from '@accession/decisions';
import { MOST_NAMED, type Spared } from '@accession/jobs';
import { describe, recordFromText } from '@accession/records';

const MOST_CHARACTERS = 300;

/** The first of the records that a job would delete, for the page of the job if the guard stops it. */
export class FirstToGo {
  readonly first: Spared['first'][number][] = [];

  add(record: Known): void {
    if (this.first.length === MOST_NAMED) return;
    const { title } = describe(recordFromText(record, deliveredText(record)));
    this.first.push({ id: shortened(record.id), title: title === undefined ? null : shortened(title) });
  }
}

function shortened(text: string): string {
  return text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS).toWellFormed()}…` : text;
}
