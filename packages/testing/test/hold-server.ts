import { startServer } from '../src/standalone.ts';

console.log((await startServer('rabbitmq')).url);
