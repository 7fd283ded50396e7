import type { Database, StoreFormat } from '@accession/disk';

// `heads` is JSON with the id, the headers and the body's length of each message. The bodies stand end to end.
const BATCHES = `
  CREATE TABLE batches (
    queue INTEGER NOT NULL REFERENCES queues ON DELETE CASCADE, last INTEGER NOT NULL,
    heads TEXT NOT NULL, bodies BLOB NOT NULL, UNIQUE (queue, last))`;

export const FORMAT: StoreFormat = {
  name: 'the queue',
  version: 2,
  // AUTOINCREMENT never gives a number twice, so a late acknowledgement cannot hit a newer queue of the same name.
  schema: `
    CREATE TABLE queues (
      number INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE, consumers INTEGER NOT NULL DEFAULT 0,
      sent INTEGER NOT NULL DEFAULT 0, acknowledged INTEGER NOT NULL DEFAULT 0);
    ${BATCHES}`,
  migrations: [fromFormat1],
};

// Format 1 had a row for each message.
function fromFormat1(database: Database): void {
  database.exec(`
    ${BATCHES};
    ALTER TABLE queues ADD COLUMN sent INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE queues ADD COLUMN acknowledged INTEGER NOT NULL DEFAULT 0;
    UPDATE queues SET sent = (SELECT count(*) FROM messages WHERE queue = queues.number);
    INSERT INTO batches SELECT queue, place, json_array(json_array(id, json(headers), length(body))), body
      FROM (SELECT number, row_number() OVER (PARTITION BY queue ORDER BY number) AS place FROM messages)
      JOIN messages USING (number);
    DROP TABLE messages`);
}
