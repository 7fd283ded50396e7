import { hasServer, hasTool, sharedServer, temporaryFolder } from '@accession/testing';
import { describe } from 'vitest';
import { destinationContract } from './contract.ts';
import { folderSite, sftpSite } from './files/files-site.ts';
import { kohaSite } from './koha/koha-site.ts';
import { solrSite } from './solr/solr-site.ts';

describe('Koha, suppressing', () => destinationContract(() => kohaSite()));

describe.skipIf(!hasServer('mongodb'))('Koha, deleting, with the receipts in MongoDB', () => {
  destinationContract(
    () => kohaSite('deletes: delete\nclientId: accession'),
    async () => {
      const { url, namespace } = await sharedServer('mongodb');
      return { MONGO_URI: url, MONGO_DATABASE: namespace };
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
