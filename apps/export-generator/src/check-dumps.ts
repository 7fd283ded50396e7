import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { unlessAbsent } from '@accession/disk';
import type { Findings } from '@accession/stores';
import { FOLDER_ONLY } from './export-if-changed.ts';
import { type ExportAdapters, Exporter } from './exporter.ts';
import type { ExportSettings } from './settings.ts';

export interface DumpExpectations {
  /** There should be dumps in the folder. */
  readonly exist: boolean;
  /** They should show the catalogue as it is. */
  readonly current: boolean;
}

const ADVICE = '"accession run" writes new ones';

/** Whether the latest dumps are the files that their manifest describes, and were made from the catalogue as it is. */
export function checkDumps(
  adapters: ExportAdapters,
  settings: ExportSettings,
  expected: DumpExpectations,
  signal: AbortSignal,
): Promise<Findings> {
  const exporter = new Exporter(adapters, FOLDER_ONLY, settings, signal);
  const { path } = exporter.folder;
  return exporter.inTurn(async () => {
    const latest = await exporter.folder.latest();
    if (!latest) return { count: 0, problems: expected.exist ? [`${path} holds no dumps; ${ADVICE}`] : [] };
    const problems: string[] = [];
    for (const { name, extension, sha256 } of latest.dumps) {
      for (const file of [name, `${settings.EXPORT_FILE_BASE}-latest.${extension}`]) {
        const found = await sha256Of(join(path, file), signal).catch(unlessAbsent);
        if (found === sha256) continue;
        const fault = found ? 'has changed since it was published' : 'is missing';
        problems.push(`the dump ${file} ${fault}; remove ${name}, and ${ADVICE}`);
      }
    }
    const revision = await (await exporter.dumper()).revision();
    if (expected.current && revision !== latest.revision)
      problems.push(`the dumps are older than the catalogue; ${ADVICE}`);
    return { count: latest.dumps.length, problems };
  });
}

async function sha256Of(path: string, signal: AbortSignal): Promise<string> {
  const hash = createHash('sha256');
  for await (const piece of createReadStream(path, { signal })) hash.update(piece);
  return hash.digest('hex');
}
