/* The servers' passwords, in the form in which each server and the services read them. */
import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { PasswordSettings } from './settings.ts';

const USER = 'accession';

export async function writePasswords(settings: PasswordSettings): Promise<void> {
  const path = (name: string): string => join(settings.PASSWORDS_DIR, name);
  const mongodb = await keepSecret(path('mongodb'));
  const rabbitmq = await keepSecret(path('rabbitmq'), settings.RABBITMQ_PASSWORD);
  const virtuoso = await keepSecret(path('virtuoso'));
  const s3 = await keepSecret(path('s3'), settings.S3_PASSWORD);
  await keepSecret(path('virtuoso-dba'), settings.VIRTUOSO_PASSWORD);

  // RabbitMQ takes a default password only at its first start, but loads definitions at each.
  const definitions = {
    users: [{ name: USER, password: rabbitmq, tags: 'administrator' }],
    vhosts: [{ name: '/' }],
    permissions: [{ user: USER, vhost: '/', configure: '.*', read: '.*', write: '.*' }],
  };
  await write(path('rabbitmq.json'), JSON.stringify(definitions));
  await write(path('rabbitmq.conf'), `load_definitions = ${path('rabbitmq.json')}\n`);

  const lines = [
    `MONGO_URI=mongodb://${USER}:${mongodb}@mongodb:27017`,
    `AMQP_URL=amqp://${USER}:${rabbitmq}@rabbitmq:5672/`,
    `MU_SPARQL_ENDPOINT=http://${USER}:${virtuoso}@virtuoso:8890/sparql-auth`,
    `S3_SECRET_ACCESS_KEY=${s3}`,
  ];
  await write(path('settings.env'), `${lines.join('\n')}\n`);
}

/** The one that is given, or else the one in the file, or else a new one. It is in the file afterwards. */
export async function keepSecret(path: string, given?: string): Promise<string> {
  const kept = existsSync(path) ? (await readFile(path, 'utf8')).trim() : undefined;
  const secret = given ?? kept ?? randomBytes(20).toString('hex');
  if (secret !== kept) await write(path, `${secret}\n`);
  return secret;
}

// Its readers' users are not known here. Only the stack's containers have the volume.
async function write(path: string, text: string): Promise<void> {
  await writeFile(`${path}.part`, text, { mode: 0o644, flush: true });
  await rename(`${path}.part`, path);
}
