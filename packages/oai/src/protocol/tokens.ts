import { FORMATS } from '../formats/formats.ts';
import type { ListKey } from '../headers/header-index.ts';

/** All that is needed to go on with a list. Nothing is kept for a token, so none expires. */
export interface Cursor {
  readonly prefix: string;
  readonly set: string | undefined;
  readonly until: number | undefined;
  readonly after: ListKey;
}

/** A token needs no escaping in a URL, since some harvesters forget to escape it. */
export function tokenOf({ prefix, set = '', until, after }: Cursor): string {
  return [prefix, after.time, after.place, until ?? '', Buffer.from(set).toString('base64url')].join('.');
}

export function cursorIn(token: string): Cursor | undefined {
  const [, prefix = '', time, place, until, set = ''] =
    /^(\w+)\.(\d{1,12})\.(\d{1,15})\.(\d{0,12})\.([\w-]*)$/.exec(token) ?? [];
  const cursor = {
    prefix,
    set: Buffer.from(set, 'base64url').toString() || undefined,
    until: until ? Number(until) : undefined,
    after: { time: Number(time), place: Number(place) },
  };
  return FORMATS.has(prefix) && tokenOf(cursor) === token ? cursor : undefined;
}
