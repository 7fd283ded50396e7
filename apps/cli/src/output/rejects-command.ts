import { dataFolder, dataSettings } from '@accession/disk';
import { type Job, requestOf } from '@accession/jobs';

/** The command that loads a job's mended rejects as the job would have. They are only a part, so it is never `--complete`. */
export function commandForRejects(job: Job, path: string, data: string): string {
  const { source, operation, replace, complete, allow, encoding, dryRun, profile } = requestOf(job);
  const lifted = allow.filter((guard) => guard !== 'deletions');
  const isUsualFolder = dataFolder(data).root === dataFolder(dataSettings.ACCESSION_DATA.default ?? '').root;
  const words = [
    path.startsWith('-') ? `./${path}` : path,
    source !== 'default' && ['--source', source],
    operation !== 'UPSERT' && ['--operation', operation],
    (replace || complete) && '--replace',
    profile?.complete === true && '--no-complete',
    lifted.length > 0 && ['--allow', lifted.join()],
    encoding !== undefined && ['--encoding', encoding],
    dryRun && '--dry-run',
    !isUsualFolder && ['--data', data],
  ];
  return [
    'accession run',
    ...words
      .flat()
      .filter((word) => word !== false)
      .map(quoted),
  ].join(' ');
}

function quoted(word: string): string {
  return /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}
