import { unescape as decodeLeniently } from 'node:querystring';

/** The path that a URL names on its server. As in curl, `/~/` stands for the folder in which the user starts. */
export function pathOf(url: string): string {
  const path = decodeLeniently(new URL(url).pathname);
  return path === '' ? './' : path.replace(/^\/~(\/|$)/, './');
}
