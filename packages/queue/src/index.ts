export { openQueue, queueSettings } from './open.ts';
export {
  type BatchSize,
  type Consumer,
  type Message,
  type Queue,
  QueueBusy,
  type Refusal,
  type Sender,
} from './queue.ts';
