import { type Row, Selector, SelectQuery, type SparqlEndpoint } from '@accession/catalogue';
import { quoted } from '@accession/records';
import type { Withdrawn } from '../publishing/export-folder.ts';
import { type Manifest, MEDIA_TYPES } from '../publishing/manifest.ts';
import type { ServiceSettings } from '../settings.ts';
import * as model from './model.ts';
import { isOwn, STATUS_BASE, type Task, type TaskStatus, type TaskStore, uuidOf } from './task.ts';

/** An update is not atomic, so a new value goes in before the old one goes. Of two statuses, the earlier here counts. */
const PRECEDENCE: readonly TaskStatus[] = ['success', 'failed', 'canceled', 'busy', 'scheduled'];

export class SparqlTasks implements TaskStore {
  readonly #endpoint: SparqlEndpoint;
  readonly #settings: ServiceSettings;
  readonly #jobs: string;
  readonly #files: string;

  constructor(endpoint: SparqlEndpoint, settings: ServiceSettings) {
    this.#endpoint = endpoint;
    this.#settings = settings;
    this.#jobs = `GRAPH <${settings.JOBS_GRAPH}>`;
    this.#files = `GRAPH <${settings.FILES_GRAPH}>`;
  }

  add(task: Task): Promise<void> {
    const facts = model.taskFacts(task, this.#settings.TASK_OPERATION_URI);
    return this.#update([`INSERT DATA { ${this.#jobs} { ${facts} ${linesOf(model.taskState(task))} } }`]);
  }

  async get(id: string): Promise<Task | undefined> {
    return (await this.#tasks(`?task mu:uuid ${quoted(id)} .`))[0];
  }

  list(status: TaskStatus): Promise<Task[]> {
    return this.#tasks(`?task adms:status <${STATUS_BASE}${status}> .`);
  }

  save(task: Task, manifest?: Manifest): Promise<void> {
    const state = model.taskState(task);
    const files = manifest ? filesOf(task, manifest) : [];
    const facts = [
      linesOf(state),
      task.error !== null && model.errorFacts(task),
      manifest && model.resultFacts(task, files),
    ];
    const fileFacts = files.map((file) => model.fileFacts(file, this.#settings)).join('');
    const error = model.errorOf(task);
    return this.#update([
      `INSERT DATA { ${this.#jobs} { ${facts.filter(Boolean).join('\n')} } ${manifest ? `${this.#files} { ${fileFacts} }` : ''} }`,
      ...state.map(([s, p, o]) => removal(this.#jobs, `${s} ${p} ?old`, `FILTER(?old != ${o})`)),
      ...(task.error === null ? [`?s task:error ${error}`, `${error} ?p ?o`] : []).map((all) =>
        removal(this.#jobs, all),
      ),
      ...(isOwn(task) ? [] : this.#removalOfOtherErrors(task)),
    ]);
  }

  async registered(): Promise<string[]> {
    const query = `${model.PREFIXES}SELECT ?name ?id ?local ?localId WHERE { ${this.#files} {
      ?local nie:dataSource ?file ; mu:uuid ?localId . ?file a export:Export ; nfo:fileName ?name ; mu:uuid ?id } }`;
    const rows = await new Selector(this.#endpoint).all(new SelectQuery(query));
    return rows.flatMap(({ name, id, local, localId }) => {
      const isHere = name && local && model.iriTerm(local.value) === model.shareTerm(name.value, this.#settings);
      return isHere && id && localId?.value === uuidOf(id.value, 'local') ? [name.value] : [];
    });
  }

  async forget(names: readonly string[], moment: string): Promise<void> {
    await this.#forgetFiles(names);
    const ended = await this.#tasks(`?task dct:modified ?end FILTER(?end < ${model.timeTerm(moment)})`);
    const withFiles = new Set((await this.#results()).map(({ task }) => task?.value));
    for (const task of ended) {
      if (task.status !== 'busy' && task.status !== 'scheduled' && !withFiles.has(task.uri))
        await this.#forgetTask(task);
    }
  }

  async withdraw({ names, tasks }: Withdrawn): Promise<void> {
    // The task of an export that has no manifest is found by its files.
    const byFile = (await this.#results()).filter(({ name }) => names.includes(name?.value ?? ''));
    const uris = new Set(byFile.map(({ task }) => task?.value));
    for (const task of await this.#tasks('')) {
      if (tasks.includes(task.id) || uris.has(task.uri)) await this.#forgetTask(task);
    }
    await this.#forgetFiles(names.filter((name) => !name.endsWith('.json')));
  }

  async close(): Promise<void> {}

  /** Each registered dump's name, with its task. */
  #results(): Promise<Row[]> {
    const query = `${model.PREFIXES}SELECT ?task ?name WHERE {
      ${this.#jobs} { ?task task:operation <${this.#settings.TASK_OPERATION_URI}> ; task:resultsContainer ?results .
        ?results task:hasFile ?file }
      ${this.#files} { ?file nfo:fileName ?name } }`;
    return new Selector(this.#endpoint).all(new SelectQuery(query));
  }

  async #forgetFiles(names: readonly string[]): Promise<void> {
    for (const name of names) {
      const local = model.shareTerm(name, this.#settings);
      const old = `GRAPH <${this.#settings.MU_APPLICATION_GRAPH}> { ?file ?p ?o }`;
      await this.#update([
        // What 0.x said of a dump stays in the application graph for as long as the dump does.
        `DELETE { ${old} } WHERE { ${this.#files} { ${local} nie:dataSource ?file } ${old} }`,
        removal(this.#files, '?file ?p ?o', `${local} nie:dataSource ?file`),
        removal(this.#files, `${local} ?p ?o`),
      ]);
    }
  }

  /** The original service names a task's error in its own way. */
  #removalOfOtherErrors(task: Task): string[] {
    const link = `${model.iriTerm(task.uri)} task:error ?cause`;
    const isOther = `FILTER(?cause != ${model.errorOf(task)})`;
    return [removal(this.#jobs, '?cause ?p ?o', `${link} ${isOther}`), removal(this.#jobs, link, isOther)];
  }

  #forgetTask({ uri, job }: Task): Promise<void> {
    const task = model.iriTerm(uri);
    return this.#update([
      ...['resultsContainer', 'error'].map((part) => removal(this.#jobs, '?part ?p ?o', `${task} task:${part} ?part`)),
      ...[model.iriTerm(job), task].map((subject) => removal(this.#jobs, `${subject} ?p ?o`)),
    ]);
  }

  async #tasks(pattern: string): Promise<Task[]> {
    const query = `${model.PREFIXES}SELECT ?task ?id ?job ?status ?retries ?created ?modified ?error WHERE { ${this.#jobs} {
      ${pattern}
      ?task a task:Task ; task:operation <${this.#settings.TASK_OPERATION_URI}> ; mu:uuid ?id ;
        dct:isPartOf ?job ; adms:status ?status ; dct:created ?created ; dct:modified ?modified .
      OPTIONAL { ?task export:numberOfRetries ?retries }
      OPTIONAL { ?task task:error ?cause . ?cause oslc:message ?error }
    } }`;
    const tasks = (await new Selector(this.#endpoint).all(new SelectQuery(query))).map(taskOf);
    const rank = ({ status }: Task): number => PRECEDENCE.indexOf(status);
    tasks.sort((a, b) => rank(b) - rank(a) || a.retries - b.retries);
    const latest = new Map(tasks.map((task) => [task.uri, task]));
    return [...latest.values()].sort((a, b) => Date.parse(a.created) - Date.parse(b.created));
  }

  #update(operations: readonly string[]): Promise<void> {
    return this.#endpoint.update(model.PREFIXES + operations.join(' ;\n'));
  }
}

export function removal(graph: string, triple: string, condition = ''): string {
  return `DELETE { ${graph} { ${triple} } } WHERE { ${graph} { ${triple} . ${condition} } }`;
}

function linesOf(statements: readonly model.Statement[]): string {
  return statements.map((statement) => `${statement.join(' ')} .`).join('\n');
}

function filesOf(task: Task, { created, dumps }: Manifest): model.ExportFile[] {
  return dumps.map(({ name, bytes, extension }) => {
    const id = uuidOf(task.id, name);
    return { id, uri: `http://mu-exporter/exports/${id}`, name, mediaType: MEDIA_TYPES[extension], bytes, created };
  });
}

function taskOf(row: Row): Task {
  const value = (name: string): string => row[name]?.value ?? '';
  return {
    id: value('id'),
    uri: value('task'),
    job: value('job'),
    status: PRECEDENCE.find((status) => value('status').endsWith(`/${status}`)) ?? 'failed',
    retries: Number(value('retries')),
    error: row.error?.value ?? null,
    created: value('created'),
    modified: value('modified'),
  };
}
