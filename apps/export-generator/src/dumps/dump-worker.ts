import { parentPort } from 'node:worker_threads';
import { type Batch, piecesOf } from './record-texts.ts';

parentPort?.on('message', (batch: Batch) => {
  const pieces = piecesOf(batch);
  parentPort?.postMessage(
    pieces,
    Object.values(pieces).map(({ bytes }) => bytes.buffer as ArrayBuffer),
  );
});
