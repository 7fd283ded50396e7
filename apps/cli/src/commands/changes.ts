import { existsSync } from 'node:fs';
import { readdir, rename, rm } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { counted, UsageError } from '@accession/config';
import { dataFolder, partPathFor, removeDeadPartFiles, writeWhole } from '@accession/disk';
import { type ChangeFile, withChangeFiles } from '@accession/history';
import { isFinished, shortId } from '@accession/jobs';
import { EXIT } from '@accession/service';
import type { Command } from '../command.ts';
import { findJob, withJobStore } from '../open-job-store.ts';
import { print, printJson, shortPath, tableLines } from '../output/print.ts';

export const changes: Command<{ readonly format?: 'iso2709' | 'marcxml'; readonly out?: string }> = (call) =>
  withJobStore(call, async (store, settings) => {
    const jobs = await Promise.all(call.operands.map((id) => findJob(store, id)));
    const unfinished = jobs.find((job) => !isFinished(job));
    if (unfinished)
      throw new UsageError(`job ${shortId(unfinished.id)} is not finished, so its changes are not all known`);
    const firstIds = jobs.slice(0, 3).map(({ id }) => shortId(id));
    const folder = resolve(call.flags.out ?? `changes-${firstIds.join('-')}`);
    if (existsSync(folder) && (await readdir(folder)).length > 0) {
      throw new UsageError(`${shortPath(folder) || folder} is not empty: give --out a new folder`);
    }

    const { scratch } = dataFolder(settings.ACCESSION_DATA);
    const options = { marc: call.flags.format ?? 'iso2709', scratch, signal: call.signal };
    const files = await withChangeFiles(store.feed, jobs, options, async (files) => {
      if (files.length > 0) await writeTogether(folder, files, call.signal);
      return files.map(({ name, records }) => ({ path: join(folder, name), records }));
    });

    if (call.flags.json) await printJson({ files });
    else if (files.length === 0) await print(['no record was changed, so no file was written']);
    else await print(tableLines(files.map(({ path, records }) => [shortPath(path), counted(records, 'record')])));
    return EXIT.ok;
  });

/** A library system that got the updates without the deletions would be wrong, so the folder appears whole. */
async function writeTogether(folder: string, files: readonly ChangeFile[], signal: AbortSignal): Promise<void> {
  await removeDeadPartFiles(dirname(folder));
  const part = partPathFor(dirname(folder));
  try {
    for (const { name, content } of files) await writeWhole(join(part, name), content);
    signal.throwIfAborted();
    await rename(part, folder);
  } finally {
    await rm(part, { recursive: true, force: true });
  }
}
