import { temporaryFolder } from '@accession/testing';
import { onTestFinished } from 'vitest';
import { openQueue } from '../src/index.ts';
import { queueContract } from './contract.ts';
import { opening } from './messages.ts';

queueContract(async () => {
  const folder = temporaryFolder();
  const open = async () => {
    const queue = await openQueue({ ACCESSION_DATA: folder }, opening());
    onTestFinished(() => queue.close());
    return queue;
  };
  return { name: 'CREATE.job', open };
});
