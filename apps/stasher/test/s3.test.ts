import { join } from 'node:path';
import { hasServer, sharedServer } from '@accession/testing';
import { AwsClient } from 'aws4fetch';
import { describe, expect, test } from 'vitest';
import { textsIn, viewsOf } from './files.ts';
import { DAY, daysAgo, newStasher, ON_DAY } from './stasher.ts';

const PLAIN = ['a+b', 'a b', 'a#b', 'a?b', 'a%2Bb', 'abc', 'Ü', 'ü', 'a'];
const ESCAPED = [
  '../../../../x',
  'a//b',
  'a/',
  'a/ ..',
  'a\\..\\b',
  'x'.repeat(256),
  'a/sources/s',
  'a/events.json',
  'a/xl.meta',
  'a\u0001',
];
const DEPOSITS = [
  ...[...PLAIN, ...ESCAPED, 'AbC'].map((suffix) => ({ id: suffix, obj_id: `10.1234/${suffix}`, source_id: 's' })),
  ...['..', 'a/b', 'events.json', ''].map((source) => ({ id: `from ${source}`, source_id: source })),
];

test('each DOI has files of its own inside its day, and only ASCII letters lose their case', async () => {
  const { data, run } = await newStasher({ [DAY]: DEPOSITS });
  await run('daily', ...ON_DAY);
  const views = viewsOf(data, DAY);
  const works = PLAIN.length + ESCAPED.length;
  expect(Object.keys(views)).toHaveLength(1 + 5 + 2 * works);
  expect(Object.keys(views).filter((view) => /^works\/~[0-9a-f]{64}\/$/.test(view))).toHaveLength(ESCAPED.length);
  expect(views).toMatchObject({
    'works/10.1234/abc/': ['abc', 'AbC'],
    'works/10.1234/Ü/': ['Ü'],
    'works/10.1234/ü/': ['ü'],
    'works/10.1234/a+b/': ['a+b'],
    'works/10.1234/a%2bb/': ['a%2Bb'],
    'works/10.1234/a/sources/s/': ['a'],
  });
});

describe.skipIf(!hasServer('minio'))('on MinIO', () => {
  test('a day that is archived again is served as it was, until a load replaces it', async () => {
    const minio = await sharedServer('minio');
    const { url, bucket, accessKeyId, secretAccessKey } = minio;
    const env = {
      ...{ S3_ENDPOINT: url, S3_ACCESS_KEY_ID: accessKeyId, S3_SECRET_ACCESS_KEY: secretAccessKey },
      ...{ ARCHIVE_S3_BUCKET: bucket, QUERY_S3_BUCKET: bucket },
    };
    const deposits = { [DAY]: DEPOSITS.slice(0, 1) };
    const { run } = await newStasher(deposits, { env });
    const client = new AwsClient({ ...minio, service: 's3' });
    const ask = (name, method = 'GET') => client.fetch(`${url}/${bucket}/collected/${DAY}/${name}`, { method });
    const served = async () => (await (await ask('events.json')).json())['total-events'];
    await run('daily', ...ON_DAY);

    deposits[DAY].push(DEPOSITS[1]);
    await ask('deposits.json', 'DELETE');
    expect((await run('daily-archive', ...ON_DAY)).stdout).toContain('2 deposits archived');
    expect(await served()).toBe(1);
    await run('daily-load-query-api', ...ON_DAY);
    expect(await served()).toBe(2);
    expect((await run('daily', ...ON_DAY)).stdout).toBe('');
  });

  test('a bucket gets the keys and bytes of a folder, and each link reaches its view', async () => {
    const [archive, query] = [await sharedServer('minio'), await sharedServer('minio')];
    const env = {
      S3_ENDPOINT: query.url,
      S3_ACCESS_KEY_ID: query.accessKeyId,
      S3_SECRET_ACCESS_KEY: query.secretAccessKey,
      URL_BASE: `${query.url}/${query.bucket}`,
    };
    const { data, run } = await newStasher({ [daysAgo(4)]: DEPOSITS, [DAY]: DEPOSITS }, { env });
    const call = ['daily', '--until', DAY, '--days', '2'];
    const onS3 = [...call, `-DARCHIVE_S3_BUCKET=${archive.bucket}`, `-DQUERY_S3_BUCKET=${query.bucket}`];
    await run(...call);
    expect((await run(...onS3)).stderr).toBe('');
    expect((await run(...onS3)).stdout).toBe('');

    const client = new AwsClient({ ...query, service: 's3' });
    const get = async (url) => (await client.fetch(url)).text();
    for (const [name, { url, bucket }] of Object.entries({ archive, query })) {
      const listing = await get(`${url}/${bucket}?list-type=2&encoding-type=url`);
      const keys = [...listing.matchAll(/<Key>(.*?)<\/Key>/g)].map(([, key]) => key.replaceAll('+', '%20'));
      const files = keys.map(async (key) => [decodeURIComponent(key), await get(`${url}/${bucket}/${key}`)]);
      expect(Object.fromEntries(await Promise.all(files))).toEqual(textsIn(join(data, name)));
    }

    const earlier = textsIn(join(data, 'query/collected', daysAgo(4)));
    for (const [view, text] of Object.entries(textsIn(join(data, 'query/collected', DAY)))) {
      expect(await get(JSON.parse(text).previous)).toBe(earlier[view]);
    }
  });
});
