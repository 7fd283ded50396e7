import type { FoundRecord } from '@accession/catalogue';
import { hasSource, type Scope, withoutHidden } from '@accession/publishing';
import { recordFromText, toTurtle, triplesOf } from '@accession/records';
import { Hono } from 'hono';
import { readableScope } from '../access/gate.ts';
import type { Dashboard, Env, Routes } from '../dashboard.ts';
import { MEDIA_TYPES } from '../reading/dumps.ts';
import { Refusal } from '../refusal.ts';
import { inMemory, sendPublished } from './send-published.ts';

/** Where the records' IRIs lead. */
export function recordRoutes({ catalogue }: Dashboard): Routes {
  const find = async (source: string, id: string): Promise<FoundRecord | undefined> => {
    if (`${source}${id}`.includes('\0')) return undefined;
    const lookups = (['marc', 'rdf'] as const).map((format) => ({ format, id }));
    return (await (await catalogue?.())?.find(source, lookups))?.flat()[0];
  };

  return new Hono<Env>().get('/records/:source/:id', async (c) => {
    const { source, id } = c.req.param();
    const scope = readableScope(c);
    const found = hasSource(scope, source) && (await find(source, id));
    if (!found) throw new Refusal(404, 'there is no such record');
    return sendPublished(c, inMemory(turtleOf(found, scope)), MEDIA_TYPES.ttl);
  });
}

function turtleOf(found: FoundRecord, scope: Scope): string {
  const record = { ...found, ...recordFromText(found, found.text) };
  const shown = record.format === 'marc' ? { ...record, data: withoutHidden(scope, record.data) } : record;
  return toTurtle(triplesOf(found.source, shown));
}
