import { expect, test } from 'vitest';
import { createLogger, logLevel } from '../src/index.ts';

function capture({ isTTY = false, ...options } = {}) {
  const lines = [];
  const log = createLogger('importer', {
    level: 'info',
    output: { isTTY, write: (line) => lines.push(line) },
    ...options,
  });
  return { log, lines };
}

test('a service logs one JSON object a line, from its level up', () => {
  const { log, lines } = capture();
  log.debug('not this');
  log.child({ job: 'a' }).warn({ chunk: 2 }, 'slow\nload');
  const time = expect.stringMatching(/^\d{4}-\d\d-\d\dT[\d:.]+Z$/);
  expect(lines.map((line) => JSON.parse(line))).toEqual([
    { level: 'warn', time, name: 'importer', job: 'a', chunk: 2, msg: 'slow\nload' },
  ]);
});

test('a terminal gets a line for people', () => {
  const { log, lines } = capture({ isTTY: true });
  log.error({ err: new Error('disk full'), job: 'a' }, 'the dump failed');
  expect(lines).toEqual([
    expect.stringMatching(/^\d\d:\d\d:\d\d error importer: the dump failed: disk full job="a"\n$/),
  ]);
});

test("a file's name cannot move the cursor or start a line", () => {
  const { log, lines } = capture({ readable: true });
  log.info({ entry: '\u009b2J' }, 'reading \u001b[2J\r\nfatal.zip');
  expect(lines[0].slice(0, -1)).not.toMatch(/\p{Cc}/u);
});

test.each([false, true])('no password is logged, wherever it stands (readable: %s)', (readable) => {
  const { log, lines } = capture({ readable });
  const url = 'amqp://user:s3cret@host';
  const err = Object.assign(new Error(`no answer from ${url}`), { options: { password: 's3cret' } });
  log.error({ err, servers: [{ url }] }, `lost ${url}`);
  log.error(err);
  log.error({ error: err }, 'under another key');
  expect(lines).toHaveLength(3);
  expect(lines[0]).toMatch('amqp://***@host');
  expect(lines.join()).not.toMatch('s3cret');
});

test.each([
  ['verbose', 'debug'],
  ['silly', 'trace'],
  ['WARN', 'warn'],
  ['OFF', 'silent'],
  ['loud', undefined],
])('the level %s is %s', (text, level) => {
  expect(logLevel.parse(text)).toBe(level);
});
