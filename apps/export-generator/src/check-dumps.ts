import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { unlessAbsent } from '@accession/disk';
import { readPublishing } from '@accession/publishing';
import { messageOf } from '@accession/service';
import type { Findings } from '@accession/stores';
import { FOLDER_ONLY } from './export-if-changed.ts';
import { type ExportAdapters, Exporter } from './exporter.ts';
import { isMadeUnder } from './publishing/manifest.ts';
import type { ExportSettings } from './settings.ts';

export interface DumpExpectations {
  /** There should be dumps in the folder. */
  readonly exist: boolean;
  /** They should show the catalogue as it is. */
  readonly current: boolean;
}

const ADVICE = '"accession run" writes new ones';

/**
 * Whether the latest dumps are the files that their manifest describes, and were made from the catalogue and under the
 * `publish.yaml` of today, and whether any dumps are left that should have been removed.
 */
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
    const publishing = await readPublishing(settings).catch(messageOf);
    if (typeof publishing === 'string') return { count: latest?.dumps.length ?? 0, problems: [publishing] };
    const problems = (await exporter.uncoveredBy(publishing.scope)).map(
      ({ created }) => `the dumps of ${created} may hold more than is now published; "accession run" removes them`,
    );
    if (!latest) {
      if (expected.exist) problems.push(`${path} holds no dumps; ${ADVICE}`);
      return { count: 0, problems };
    }
    for (const { name, extension, sha256 } of latest.dumps) {
      for (const file of [name, `${settings.EXPORT_FILE_BASE}-latest.${extension}`]) {
        const found = await sha256Of(join(path, file), signal).catch(unlessAbsent);
        if (found === sha256) continue;
        const fault = found ? 'has changed since it was published' : 'is missing';
        problems.push(`the dump ${file} ${fault}; remove ${name}, and ${ADVICE}`);
      }
    }
    const revision = await (await exporter.dumper(publishing)).revision();
    // An upgrade from format 1, whose manifests have no scope, changes the revision and no record.
    if (expected.current && latest.scope && revision !== latest.revision)
      problems.push(`the dumps are older than the catalogue; ${ADVICE}`);
    if (expected.current && !isMadeUnder(publishing, latest))
      problems.push(`publish.yaml or EXCLUDE_SOURCES has changed since the dumps were made; ${ADVICE}`);
    return { count: latest.dumps.length, problems };
  });
}

async function sha256Of(path: string, signal: AbortSignal): Promise<string> {
  const hash = createHash('sha256');
  for await (const piece of createReadStream(path, { signal })) hash.update(piece);
  return hash.digest('hex');
}
