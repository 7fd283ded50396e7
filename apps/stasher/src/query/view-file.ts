import type { StoredFile } from '@accession/storage';
import { addDays, type Day } from '../days.ts';
import { linkTo, type View, viewKey } from '../keys.ts';

export interface ViewContents {
  readonly view: View;
  readonly total: number;
  /** With commas between. */
  readonly events: AsyncIterable<string> | Iterable<string>;
  /** Marks the view as partial. */
  readonly digest?: string | undefined;
}

export function partialMark(digest: string): string {
  return `"partial":true,"digest":"${digest}",`;
}

/** Makes the files of one day's views. */
export function viewFilesOf(day: Day, urlBase: string): (contents: ViewContents) => StoredFile {
  const [previous, next] = [addDays(day, -1), addDays(day, 1)];

  async function* eventList({ view, total, events, digest }: ViewContents): AsyncIterable<string> {
    const link = (to: Day): string => JSON.stringify(linkTo(urlBase, viewKey(to, view)));
    const partial = digest === undefined ? '' : partialMark(digest);
    yield `{"message-type":"event-list","total-events":${total},${partial}"events":[\n`;
    yield* events;
    yield `\n],"previous":${link(previous)},"next":${link(next)}}\n`;
  }

  return (contents) => ({ key: viewKey(day, contents.view), content: eventList(contents) });
}
