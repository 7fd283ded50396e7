import { join } from 'node:path';
import { temporaryFolder } from '@accession/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Lease, openSqliteJobStore } from '../src/index.ts';

test('a process that could not release a lease says why while that lasts, and then takes it again at once', async () => {
  const jobs = await openSqliteJobStore(join(temporaryFolder(), 'jobs.sqlite'));
  onTestFinished(() => jobs.close());
  const first = await Lease.take(jobs.leases, 'work', 3600);
  const release = vi.spyOn(jobs.leases, 'release').mockRejectedValue(new Error('the disk is full'));
  await first.release();
  await expect(Lease.take(jobs.leases, 'work', 3600)).rejects.toThrow('the disk is full');

  release.mockRestore();
  expect(await Lease.take(jobs.leases, 'work', 3600)).toBeInstanceOf(Lease);
  expect(await Lease.take(jobs.leases, 'work', 3600)).toBeUndefined();
});
