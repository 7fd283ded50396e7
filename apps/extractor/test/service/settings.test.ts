import { readSettings } from '@accession/config';
import { expect, test } from 'vitest';
import { extractorSettings } from '../../src/index.ts';
import { loggerNamed } from '../../src/loggers.ts';

test.each([
  [[{}], 'rmap.harvest.xml.zip'],
  [[{}, { JMS_QUEUE_DEST: 'usual' }], 'usual'],
  [[{}, { JMS_QUEUE_DEST: 'usual', 'jms.queue.dest': 'dotted' }], 'dotted'],
  [[{ 'jms.queue.dest': 'flag' }, { 'jms.queue.dest': 'dotted' }], 'flag'],
])('with the layers %j the queue is %s', (layers, queue) => {
  expect(readSettings(extractorSettings, layers).JMS_QUEUE_DEST).toBe(queue);
});

test.each([
  [{}, 'info'],
  [{ LOG_LEVEL: 'warn' }, 'warn'],
  [{ LOG_LEVEL: 'warn', 'LOG.info.rmapproject': 'DEBUG' }, 'debug'],
  [{ LOG_INFO_RMAPPROJECT: 'Off' }, 'silent'],
  [{ 'LOG.info.rmapproject': 'debug', 'LOG.extractor': 'error' }, 'error'],
  [{ 'LOG.extractor': 'error', 'log.Extractor.Servers': 'trace' }, 'trace'],
  [{ 'LOG.extractor.deliveries': 'error', 'LOG.org.apache.activemq': 'error' }, 'info'],
])('with %j the logger extractor.servers is at %s', (layer, level) => {
  expect(loggerNamed('extractor.servers', [layer]).level).toBe(level);
});

test('a wrong level is reported under the name it was given by', () => {
  expect(() => loggerNamed('extractor.servers', [{ 'LOG.extractor': 'loud' }])).toThrow('LOG.extractor is "loud"');
});
