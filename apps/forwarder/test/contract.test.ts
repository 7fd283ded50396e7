import { hasServer, hasTool, sharedServer, temporaryFolder } from '@accession/testing';
import { MongoClient } from 'mongodb';
import { describe } from 'vitest';
import { destinationContract } from './contract.ts';
import { folderSite, sftpSite } from './files/files-site.ts';
import { kohaSite } from './koha/koha-site.ts';
import { solrSite } from './solr/solr-site.ts';

describe('Koha, suppressing', () => destinationContract(() => kohaSite()));

describe.skipIf(!hasServer('mongodb'))('Koha, deleting, with the receipts in MongoDB', () => {
  let server;
  destinationContract(
    () => kohaSite('deletes: delete\nclientId: accession'),
    async () => {
      server ??= await sharedServer('mongodb');
      // Emptying one database is much quicker than making the indexes of a new one.
      const client = new MongoClient(server.url);
      for (const collection of await client.db(server.namespace).collections()) await collection.deleteMany();
      await client.close();
      return { MONGO_URI: server.url, MONGO_DATABASE: server.namespace };
    },
  );
});

describe.skipIf(!hasServer('solr'))('Solr', () => {
  destinationContract(async () => solrSite((await sharedServer('solr')).coreUrl));
});

describe.skipIf(!hasTool('yaz-marcdump'))('files in a folder', () => {
  destinationContract(() => folderSite(temporaryFolder()));
});

describe.skipIf(!hasTool('yaz-marcdump') || !hasServer('openssh'))('files over SFTP', () => {
  destinationContract(async () => sftpSite(await sharedServer('openssh')));
});
