import { readFile } from 'node:fs/promises';
import { UsageError } from '@accession/config';
import { type Publishing, type PublishingSettings, publishFilePath, readPublishing } from '@accession/publishing';
import type { MiddlewareHandler } from 'hono';
import type { Dashboard, Env } from '../dashboard.ts';

/** Reads the file at each call, so that a change counts at once, and parses it only when its text is new. */
export function followPublishing(settings: PublishingSettings): () => Promise<Publishing> {
  const path = publishFilePath(settings.ACCESSION_DATA);
  const readText = (): Promise<string | undefined> => readFile(path, 'latin1').catch(() => undefined);
  let known: { readonly text: string; readonly publishing: Publishing } | undefined;
  return async () => {
    const text = await readText();
    if (known && known.text === text) return known.publishing;
    const publishing = await readPublishing(settings);
    if (text !== undefined && text === (await readText())) known = { text, publishing };
    return publishing;
  };
}

/** Reads publish.yaml once for the request. */
export function findWhatIsPublic(dashboard: Dashboard): MiddlewareHandler<Env> {
  return async (c, next) => {
    try {
      const { file, scope } = await dashboard.publishing();
      if (file) c.set('public', { file, scope });
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      c.set('publishFault', error.message);
    }
    await next();
  };
}
