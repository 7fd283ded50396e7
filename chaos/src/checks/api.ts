import type { Scene } from '../scene.ts';
import { compare } from './compare.ts';
import { jobFor, type LedgerJob, whereOf } from './ledger.ts';

type Event = Record<'id' | 'source_id' | 'relation_type_id' | 'obj_id', string>;

const RELATIONS: Record<string, string> = { created: 'creates', updated: 'updates', deleted: 'deletes' };

/** Each change is once in the archive, and once in each view of the API that it belongs to. */
export async function checkApi(scene: Scene, ledger: readonly LedgerJob[]): Promise<string[]> {
  const events = expectedEvents(scene, ledger);
  const [archive, query] = [await scene.stores.files('archive'), await scene.stores.files('query')];
  const days: { 'total-events': number }[] = JSON.parse(query.get('index.json') ?? '{"days":[]}').days;
  const indexed = days.reduce((sum, day) => sum + day['total-events'], 0);
  return [
    ...compare(
      'the archive',
      linesIn(archive, 'deposits'),
      events.map((event) => lineOf('deposits.json', event)),
    ),
    ...compare(
      'the API',
      linesIn(query, 'events'),
      events.flatMap((event) => viewsOf(event).map((view) => lineOf(`${view}events.json`, event))),
    ),
    ...(indexed === events.length ? [] : [`the API's index counts ${indexed} events, and not ${events.length}`]),
  ];
}

function expectedEvents({ expected }: Scene, ledger: readonly LedgerJob[]): Event[] {
  return expected.flatMap((model) => {
    const job = jobFor(ledger, model);
    return model.outcomes.flatMap(({ where, status, link = '' }) => {
      const id = `${job?.id}-${job?.outcomes.find((outcome) => whereOf(outcome) === where)?.sequence}`;
      const relation = RELATIONS[status];
      return relation ? [{ id, source_id: model.delivery.source, relation_type_id: relation, obj_id: link }] : [];
    });
  });
}

function viewsOf({ source_id, obj_id }: Event): string[] {
  const works = obj_id.startsWith('https://doi.org/') ? ['', `${obj_id.replace('https://doi.org', 'works')}/`] : [''];
  return works.flatMap((work) => [work, `${work}sources/${source_id}/`]);
}

/** The day is left out, since a round may pass midnight. */
function linesIn(files: ReadonlyMap<string, string>, list: string): string[] {
  return [...files].flatMap(([key, text]) => {
    const view = /^collected\/[\d-]+\/(.+\.json)$/.exec(key)?.[1];
    return view ? JSON.parse(text)[list].map((event: Event) => lineOf(view, event)) : [];
  });
}

function lineOf(view: string, { id, source_id, relation_type_id, obj_id }: Event): string {
  return `${view} ${id} ${source_id} ${relation_type_id} ${obj_id}`;
}
