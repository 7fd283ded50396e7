import { unescape as decodeLeniently } from 'node:querystring';
import { Parser } from 'htmlparser2';
import { lastPart } from './names.ts';

export interface Link {
  readonly key: string;
  readonly otherKey?: string | undefined;
  readonly name: string;
  readonly address: string;
}

/** The page's links to files whose names fit, each once. The name ends the link's path, or else is in its query. */
export function linksIn(page: string, pageUrl: URL, fits: (name: string) => boolean): Link[] {
  const found = new Map<string, { url: URL; name: string; isInPath: boolean }>();
  let base = pageUrl;
  const onopentag = (tag: string, { href }: Record<string, string>): void => {
    const url = href === undefined ? null : URL.parse(href, base.href);
    if (!url || !/^https?:$/.test(url.protocol)) return;
    if (tag === 'base') base = url;
    url.hash = '';
    if (tag !== 'a' || url.href === pageUrl.href) return;
    const path = decodeLeniently(url.pathname);
    // The headings of a folder's listing are links with queries like ?C=N, which name no file.
    const named = [path, ...[...url.searchParams.values()].filter((value) => value.includes('.'))].find(fits);
    if (named !== undefined) found.set(url.href, { url, name: lastPart(named), isInPath: named === path });
  };
  new Parser({ onopentag }).end(page);

  // A query often holds a signature that is new on each visit, so it is part of the key only where nothing else differs.
  const links = [...found.values()].map(({ url, name, isInPath }) => {
    return { key: isInPath ? url.pathname : `${url.pathname} ${name}`, name, address: url.href };
  });
  const counts = new Map<string, number>();
  for (const { key } of links) counts.set(key, (counts.get(key) ?? 0) + 1);
  return links.map((link) =>
    counts.get(link.key) === 1
      ? { ...link, otherKey: link.address }
      : { ...link, key: link.address, otherKey: link.key },
  );
}
