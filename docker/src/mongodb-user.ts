import { UsageError } from '@accession/config';
import { MongoClient, MongoServerError } from 'mongodb';

const [UNAUTHORIZED, AUTHENTICATION_FAILED] = [13, 18];

/**
 * Makes the user that the URI names, unless it can sign in. A MongoDB with no user lets its own machine make the first,
 * also where it holds data, so this runs in that server's network.
 */
export async function makeMongoUser(uri: string): Promise<void> {
  const { username, password, port } = new URL(uri);
  if (await succeeds(uri, { ping: 1 }, AUTHENTICATION_FAILED)) return;
  if (
    await succeeds(
      `mongodb://127.0.0.1:${port}`,
      { createUser: username, pwd: password, roles: ['root'] },
      UNAUTHORIZED,
    )
  )
    return;
  throw new UsageError('MongoDB has another password than the volume "passwords": restore both from the same backup');
}

async function succeeds(uri: string, command: object, refusal: number): Promise<boolean> {
  const client = new MongoClient(uri, { serverSelectionTimeoutMS: 2000 });
  try {
    await client.db('admin').command(command);
    return true;
  } catch (error) {
    if (error instanceof MongoServerError && error.code === refusal) return false;
    throw error;
  } finally {
    await client.close();
  }
}
