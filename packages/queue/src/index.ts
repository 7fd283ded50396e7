export { activeMqUrl } from './activemq/address.ts';
export { type ActiveMqSettings, openActiveMq, openQueue, queueSettings } from './open.ts';
export {
  type BatchSize,
  ConnectionLost,
  type Consumer,
  type Message,
  type Queue,
  QueueBusy,
  type Refusal,
  type Sender,
  type TakenMessage,
} from './queue.ts';
