import { extname } from 'node:path';
import { type Row, Selector, SelectQuery, type SparqlEndpoint } from '@accession/catalogue';
import type { ServiceSettings } from '../settings.ts';
import { fileFacts, iriTerm, PREFIXES } from './model.ts';
import { removal, SparqlTasks } from './sparql-tasks.ts';
import { newTask, type TaskStatus } from './task.ts';

const OLD = 'PREFIX old: <http://mu.semte.ch/vocabularies/ext/export/>\n';
/** Nothing is running a task that 0.x left `ongoing`, so it is cancelled like those that say so. */
const STATUSES: Readonly<Record<string, TaskStatus>> = { done: 'success', failed: 'failed' };

/**
 * Moves the tasks and exports of 0.x to today's model, with their ids. Each loses its old type last, so the
 * next call takes up whatever an interrupted one left, and nothing twice.
 */
export async function migrate(
  endpoint: SparqlEndpoint,
  settings: ServiceSettings,
): Promise<{ tasks: number; exports: number }> {
  const graph = `GRAPH <${settings.MU_APPLICATION_GRAPH}>`;
  const update = (operations: readonly string[]): Promise<void> =>
    endpoint.update(PREFIXES + OLD + operations.join(' ;\n'));
  const find = (type: string, properties: Readonly<Record<string, string>>): Promise<Row[]> => {
    const optional = Object.entries(properties).map(([name, property]) => `OPTIONAL { ?old ${property} ?${name} }`);
    const pattern = `?old a old:${type} ; mu:uuid ?id OPTIONAL { ?old dct:created ?created } ${optional.join(' ')}`;
    return new Selector(endpoint).all(new SelectQuery(`${PREFIXES}${OLD}SELECT * WHERE { ${graph} { ${pattern} } }`));
  };

  const tasks = await find('Task', { status: 'old:status', retries: 'old:numberOfRetries' });
  for (const row of tasks) {
    const { id, old, created } = identityOf(row);
    await new SparqlTasks(endpoint, settings).add({
      ...newTask(id, created),
      status: STATUSES[row.status?.value ?? ''] ?? 'canceled',
      retries: Number(row.retries?.value) || 0,
    });
    await update([removal(graph, `${iriTerm(old)} ?p ?o`)]);
  }

  const found = await find('Export', { name: 'nfo:filename', format: 'dct:format', size: 'nfo:fileSize' });
  const exports = found.filter((row) => row.name);
  for (const row of exports) {
    const { id, old, created } = identityOf(row);
    const name = row.name?.value ?? '';
    const mediaType = row.format?.value ?? (extname(name) === '.csv' ? 'text/csv' : 'text/turtle');
    const file = { id, uri: old, name, mediaType, bytes: Number(row.size?.value) || 0, created };
    await update([
      `INSERT DATA { GRAPH <${settings.FILES_GRAPH}> { ${fileFacts(file, settings)} } }`,
      `DELETE DATA { ${graph} { ${iriTerm(old)} a old:Export } }`,
    ]);
  }

  // Accession 0.1.0 left this behind when it removed a migrated dump.
  await update([
    `DELETE { ${graph} { ?old ?p ?o } } WHERE {
      ${graph} { ?old nfo:filename ?name ; ?p ?o }
      FILTER(STRSTARTS(STR(?old), "http://mu-exporter/exports/"))
      FILTER NOT EXISTS { GRAPH ?any { ?old a ?type } } }`,
  ]);
  return { tasks: tasks.length, exports: exports.length };
}

function identityOf({ id, old, created }: Row): { id: string; old: string; created: string } {
  return { id: id?.value ?? '', old: old?.value ?? '', created: created?.value ?? new Date(0).toISOString() };
}
