// A program that ends in the way that its argument names.
import { setTimeout } from 'node:timers/promises';
import { UsageError } from '@accession/config';
import { EXIT, launch, newCommand, pause } from '../src/index.ts';

await launch(async ({ args, layers, signal }) => {
  const [how] = newCommand('program', 'Ends.').argument('<how>').parse(args, { from: 'user' }).args;
  if (how === 'fault') throw new Error('no answer from amqp://user:s3cret@host');
  if (how === 'wrong-setting') throw new UsageError(`SIZE is "${layers[0].SIZE}"`);
  if (how === 'much-output') {
    setInterval(() => {}, 1000);
    process.stdout.write('x'.repeat(5_000_000));
    return EXIT.someRejected;
  }
  console.log('working');
  await pause(120_000, signal);
  console.log('finishing');
  if (how === 'echoed') {
    process.kill(process.pid, 'SIGTERM');
    await setTimeout(100);
  }
  if (how === 'stuck') await setTimeout(120_000);
  return EXIT.ok;
});
