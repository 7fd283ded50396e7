import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder } from '@accession/testing';
import { expect, test } from 'vitest';
import { integer, readSettings, setting, splitSettings, text, UsageError, url } from '../src/index.ts';

const schema = {
  CHUNK_SIZE: setting(integer(1, 1000), { about: '', default: '100' }),
  JMS_QUEUE_DEST: setting(text, { about: '', example: 'harvest', aliases: ['jms.queue.dest'] }),
  LIBRARY: setting(text, { about: '', required: true, example: 'FIN01' }),
  ENDPOINT: setting(url('http'), { about: '', example: 'http://localhost:8890/sparql' }),
  STORE: setting(url('mongodb'), { about: '', example: 'mongodb://localhost', secret: true }),
};

function settingsFile(content) {
  const path = join(temporaryFolder(), 'accession.env');
  writeFileSync(path, content);
  return path;
}

test('all wrong settings are reported at once, each with its value and an example, but no secret', () => {
  const given = { CHUNK_SIZE: '10O', ENDPOINT: 'ftp://dba:s3cret@example.org', STORE: 's3cret' };
  const expected = [
    'CHUNK_SIZE is "10O": expected a whole number from 1 to 1000, like "100"',
    'LIBRARY is not set: expected some text, like "FIN01"',
    'ENDPOINT is "ftp://***@example.org": expected a URL that begins with http://, like "http://localhost:8890/sparql"',
    'STORE is wrong (its value is secret): expected a URL that begins with mongodb://, like "mongodb://localhost"',
  ];
  expect(() => readSettings(schema, [given])).toThrow(new UsageError(expected.join('\n')));
});

test('an empty value is unset, so a weaker layer or the default holds', () => {
  const layers = [{ CHUNK_SIZE: '', LIBRARY: '', ENDPOINT: '' }, { LIBRARY: 'FIN11' }];
  expect(readSettings(schema, layers)).toEqual({ CHUNK_SIZE: 100, LIBRARY: 'FIN11' });
});

test('an alias wins within its layer, and not over a stronger one', () => {
  const both = { LIBRARY: 'FIN01', 'jms.queue.dest': 'alias', JMS_QUEUE_DEST: 'usual' };
  expect(readSettings(schema, [both]).JMS_QUEUE_DEST).toBe('alias');
  expect(readSettings(schema, [{ JMS_QUEUE_DEST: 'flag' }, both]).JMS_QUEUE_DEST).toBe('flag');
});

test('flags win over the environment, and that over the file', () => {
  const ACCESSION_SETTINGS = settingsFile('CHUNK_SIZE=1\nLIBRARY=file\nJMS_QUEUE_DEST=file\n');
  const { layers } = splitSettings(['-DCHUNK_SIZE=3'], { ACCESSION_SETTINGS, CHUNK_SIZE: '2', LIBRARY: 'environment' });
  expect(readSettings(schema, layers)).toEqual({ CHUNK_SIZE: 3, LIBRARY: 'environment', JMS_QUEUE_DEST: 'file' });
});

test('a -D flag may stand anywhere before "--", and its value may hold "="', () => {
  const { args, layers } = splitSettings(['run', '-Dgrep=a=b', 'a.zip', '--', '-Dname=of-a-file'], {});
  expect(args).toEqual(['run', 'a.zip', '--', '-Dname=of-a-file']);
  expect(layers[0]).toEqual({ grep: 'a=b' });
});

test.each([
  ['comments and quotes', '# ours\n\nLIBRARY="FIN01"\nCHUNK_SIZE=5 # small\n'],
  ['a byte order mark and CRLF', '\ufeffLIBRARY=FIN01\r\nCHUNK_SIZE=5\r\n'],
  ['export, and no last line break', 'export LIBRARY=FIN01\nexport CHUNK_SIZE=5'],
  ['spaces around "="', 'LIBRARY = FIN01\nCHUNK_SIZE = 5\n'],
  ['indented lines', '  LIBRARY=FIN01\n  \n  # small\n\tCHUNK_SIZE=5\n'],
])('a settings file may have %s', (_, content) => {
  const { layers } = splitSettings([`-DACCESSION_SETTINGS=${settingsFile(content)}`], {});
  expect(readSettings(schema, layers)).toEqual({ LIBRARY: 'FIN01', CHUNK_SIZE: 5 });
});

test('a settings file in UTF-16 is refused, not read as empty', () => {
  const ACCESSION_SETTINGS = settingsFile(Buffer.from('\ufeffLIBRARY=FIN01\r\n', 'utf16le'));
  expect(() => splitSettings([], { ACCESSION_SETTINGS })).toThrow(/is not UTF-8/);
});

test('a settings file that is not there is named', () => {
  const path = join(temporaryFolder(), 'none.env');
  expect(() => splitSettings([], { ACCESSION_SETTINGS: path })).toThrow(
    new UsageError(`ACCESSION_SETTINGS is "${path}", which cannot be read (ENOENT)`),
  );
});
