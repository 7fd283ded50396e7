// Jobs, tasks and files as the other services of a mu.semte.ch stack read them.
import { basename, extname, isAbsolute, join, relative, sep } from 'node:path';
import { XSD } from '@accession/catalogue';
import { quoted } from '@accession/records';
import { nTriplesOf } from '../dumps/terms.ts';
import { exportFolderOf } from '../exporter.ts';
import type { ServiceSettings } from '../settings.ts';
import { STATUS_BASE, type Task, uuidOf } from './task.ts';

const R = 'http://redpencil.data.gift/id/';

export const PREFIXES = Object.entries({
  adms: 'http://www.w3.org/ns/adms#',
  cogs: 'http://vocab.deri.ie/cogs#',
  dbpedia: 'http://dbpedia.org/ontology/',
  dct: 'http://purl.org/dc/terms/',
  export: 'http://redpencil.data.gift/vocabularies/exports/',
  mu: 'http://mu.semte.ch/vocabularies/core/',
  nfo: 'http://www.semanticdesktop.org/ontologies/2007/03/22/nfo#',
  nie: 'http://www.semanticdesktop.org/ontologies/2007/01/19/nie#',
  oslc: 'http://open-services.net/ns/core#',
  task: 'http://redpencil.data.gift/vocabularies/tasks/',
})
  .map(([name, namespace]) => `PREFIX ${name}: <${namespace}>\n`)
  .join('');

export type Statement = readonly [subject: string, predicate: string, object: string];

export interface ExportFile {
  readonly id: string;
  readonly uri: string;
  readonly name: string;
  readonly mediaType: string;
  readonly bytes: number;
  readonly created: string;
}

export const iriTerm = (value: string): string => nTriplesOf({ type: 'uri', value });
export const timeTerm = (moment: string): string => `${quoted(moment)}^^<${XSD}dateTime>`;

/** What never changes of a task and its job. */
export function taskFacts(task: Task, operation: string): string {
  return `
    ${iriTerm(task.job)} a cogs:Job ; mu:uuid "${uuidOf(task.id, 'job')}" ; dct:created ${timeTerm(task.created)} ;
      dct:creator <http://lblod.data.gift/services/DownloadGeneratorService> ;
      task:operation <${R}jobs/concept/JobOperation/DownloadGeneration> .
    ${iriTerm(task.uri)} a task:Task ; mu:uuid ${quoted(task.id)} ; dct:created ${timeTerm(task.created)} ;
      task:operation <${operation}> ; task:index "0" ; dct:isPartOf ${iriTerm(task.job)} .`;
}

/** What does change. Each of these properties has one value. */
export function taskState(task: Task): Statement[] {
  const own = [task.job, task.uri].flatMap((uri): Statement[] => [
    [iriTerm(uri), 'adms:status', `<${STATUS_BASE}${task.status}>`],
    [iriTerm(uri), 'dct:modified', timeTerm(task.modified)],
  ]);
  const message: Statement[] = task.error === null ? [] : [[errorOf(task), 'oslc:message', quoted(task.error)]];
  return [...own, [iriTerm(task.uri), 'export:numberOfRetries', String(task.retries)], ...message];
}

export function errorOf(task: Task): string {
  return `<${R}jobs/error/${uuidOf(task.id, 'error')}>`;
}

export function errorFacts(task: Task): string {
  const error = errorOf(task);
  return `${iriTerm(task.uri)} task:error ${error} . ${error} a oslc:Error ; mu:uuid "${uuidOf(task.id, 'error')}" .`;
}

export function resultFacts(task: Task, files: readonly ExportFile[]): string {
  const id = uuidOf(task.id, 'results');
  return `
    ${iriTerm(task.uri)} task:resultsContainer <${R}dataContainers/${id}> .
    <${R}dataContainers/${id}> a nfo:DataContainer ; mu:uuid "${id}" ;
      task:hasFile ${files.map(({ uri }) => iriTerm(uri)).join(', ')} .`;
}

export function fileFacts(file: ExportFile, settings: ServiceSettings): string {
  const properties = `nfo:fileName ${quoted(file.name)} ; dct:format ${quoted(file.mediaType)} ;
    nfo:fileSize ${file.bytes} ; dbpedia:fileExtension ${quoted(extname(file.name))} ;
    dct:created ${timeTerm(file.created)}`;
  return `
    ${iriTerm(file.uri)} a export:Export, nfo:FileDataObject ; mu:uuid ${quoted(file.id)} ;
      export:classification <${settings.EXPORT_CLASSIFICATION_URI}> ; ${properties} .
    ${shareTerm(file.name, settings)} a nfo:FileDataObject, nfo:LocalFileDataObject ;
      mu:uuid "${uuidOf(file.id, 'local')}" ; nie:dataSource ${iriTerm(file.uri)} ; ${properties} .`;
}

/** The dump's path below the shared folder or, where it is not there, from its own folder on. */
export function shareTerm(name: string, settings: ServiceSettings): string {
  const folder = exportFolderOf(settings);
  const below = relative(settings.SHARE_DIR, folder);
  const path = join(below.startsWith('..') || isAbsolute(below) ? basename(folder) : below, name);
  return iriTerm(`share://${path.replaceAll(sep, '/')}`);
}
