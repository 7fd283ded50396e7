import { Monitor } from '@accession/service';
import { expect, test } from 'vitest';
import { measureImports } from '../src/index.ts';
import { embedded, marc } from './embedded.ts';

test('the metrics tell what waits and what was loaded, and count no dry run', async () => {
  const importer = await embedded({ CHUNK_SIZE: '2' });
  const monitor = new Monitor();
  const onChunk = measureImports(monitor, importer);
  const lines = async () => (await monitor.metrics()).body.split('\n');
  const books = ['Emma', 'Kalevala', 'Ulysses'].map((title) => marc(title, title));
  await importer.enqueue(books);
  await importer.enqueue(books.slice(0, 1));
  await importer.enqueue(books, { dryRun: true, source: 'other' });
  expect(await lines()).toContain('accession_queue_messages 7');

  await importer.run({ onChunk });
  expect(await lines()).toEqual(
    expect.arrayContaining([
      'accession_queue_messages 0',
      'accession_records_total{outcome="created"} 3',
      'accession_records_total{outcome="skipped"} 1',
      'accession_chunk_seconds_count 3',
    ]),
  );
});
