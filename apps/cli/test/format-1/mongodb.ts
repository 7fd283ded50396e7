import { BSON, MongoClient } from 'mongodb';

export async function withDatabase({ url, database }, work) {
  const client = new MongoClient(url);
  return work(client.db(database)).finally(() => client.close());
}

/** Every collection with its indexes, as canonical Extended JSON, which keeps each number's type. */
export function dumpMongoDb(mongodb) {
  return withDatabase(mongodb, async (database) => {
    const collections = {};
    for (const collection of await database.collections()) {
      const documents = await collection.find({}, { promoteValues: false }).toArray();
      collections[collection.collectionName] = {
        indexes: await collection.indexes(),
        documents: BSON.EJSON.serialize(documents, { relaxed: false }),
      };
    }
    return JSON.stringify(collections, null, 1);
  });
}

export function restoreMongoDb(mongodb, dump: string) {
  return withDatabase(mongodb, async (database) => {
    for (const [name, { indexes, documents }] of Object.entries(JSON.parse(dump))) {
      const collection = await database.createCollection(name);
      await database.command({ createIndexes: name, indexes });
      if (documents.length > 0) await collection.insertMany(BSON.EJSON.deserialize(documents, { relaxed: false }));
    }
  });
}

/** Leases in MongoDB end by the server's clock, which no setting of ours moves. */
export function expireLeases(mongodb) {
  return withDatabase(mongodb, (database) =>
    database.collection('leases').updateMany({}, { $set: { expires: new Date('2025-03-06T00:00:00Z') } }),
  );
}
