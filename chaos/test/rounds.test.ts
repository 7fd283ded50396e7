import { hasServer, hasTool } from '@accession/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import { playRound } from '../src/round.ts';
import { SERVER_NAMES, startServers, stopServers } from '../src/stores/distributed.ts';

describe.skipIf(!['bsdtar', 'rapper', 'yaz-marcdump', 'prlimit'].every(hasTool))(
  'under faults',
  { timeout: 600_000 },
  () => {
    test('an embedded round accounts for every record', async () => {
      const { problems, hits } = await playRound(1);
      expect(problems).toEqual([]);
      expect(hits).not.toEqual([]);
    });

    test.skipIf(!SERVER_NAMES.every(hasServer))('a distributed round accounts for every record', async () => {
      const servers = await startServers();
      onTestFinished(() => stopServers(servers));
      const { problems, hits } = await playRound(5, servers);
      expect(problems).toEqual([]);
      expect(hits).not.toEqual([]);
    });
  },
);
