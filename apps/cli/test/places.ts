import { hasServer, sharedServer } from '@accession/testing';

export const HAS_SERVERS = ['mongodb', 'rabbitmq', 'virtuoso', 'minio'].every(hasServer);

/** The settings of each store on the shared servers, in a namespace of its own. */
export async function onServers() {
  const [mongo, rabbit, virtuoso, s3] = await Promise.all(
    ['mongodb', 'rabbitmq', 'virtuoso', 'minio'].map(sharedServer),
  );
  return {
    jobs: { MONGO_URI: mongo.url, MONGO_DATABASE: mongo.database },
    queue: { AMQP_URL: rabbit.url },
    catalogue: { MU_SPARQL_ENDPOINT: virtuoso.url, CATALOGUE_GRAPH: virtuoso.graph },
    buckets: {
      S3_ENDPOINT: s3.url,
      S3_ACCESS_KEY_ID: s3.accessKeyId,
      S3_SECRET_ACCESS_KEY: s3.secretAccessKey,
      ARCHIVE_S3_BUCKET: s3.bucket,
      QUERY_S3_BUCKET: s3.bucket,
    },
  };
}

/** Settings as arguments. */
export const given = (...settings) =>
  Object.entries(Object.assign({}, ...settings)).map(([name, value]) => `-D${name}=${value}`);
