import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { eventually } from '@accession/testing/standalone';
import { keepFolder } from '../kept-files.ts';
import { CHUNK_IN_DOUBT, makeHistory } from './history.ts';
import { released } from './released.ts';

const PLAN_IN_DOUBT = 'SELECT id, chunk FROM chunks JOIN jobs ON jobs.number = chunks.job WHERE committed IS NULL';

export async function makeEmbedded(checkout: string) {
  const accession = released(checkout);
  // The released driver, so that no other ever opens these files.
  const Database = createRequire(join(checkout, 'package.json'))('libsql');
  const open = (name) => new Database(join(accession.data, 'state', `${name}.sqlite`), { timeout: 60_000 });
  // They stay open, since the last to close would move the write-ahead log that the kill leaves into the store.
  let [jobs, catalogue] = [];

  /** Takes the two write locks in turn, which lets the importer make one step at a time. */
  async function killInDoubt(args) {
    jobs ??= open('jobs');
    catalogue ??= open('catalogue');
    const inDoubt = () => jobs.prepare(PLAN_IN_DOUBT).all()[0];
    const revision = () => catalogue.prepare('SELECT number FROM revision').all()[0].number;

    catalogue.exec('BEGIN IMMEDIATE');
    const running = accession.start(...args);
    for (let chunk = 0; ; chunk++) {
      await eventually(() => inDoubt()?.chunk === chunk);
      const before = revision();
      jobs.exec('BEGIN IMMEDIATE');
      catalogue.exec('ROLLBACK');
      await eventually(() => revision() > before);
      if (chunk === CHUNK_IN_DOUBT) break;
      catalogue.exec('BEGIN IMMEDIATE');
      jobs.exec('ROLLBACK');
    }
    await running.kill();
    jobs.exec('ROLLBACK');
    assert.equal(inDoubt().chunk, CHUNK_IN_DOUBT);
    return inDoubt();
  }

  await makeHistory('embedded', accession, { killInDoubt, keepStore: () => keepFolder('embedded', accession.cwd) });
}
