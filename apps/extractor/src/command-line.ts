import { UsageError } from '@accession/config';
import type { JobRequest, Operation } from '@accession/jobs';
import { newCommand, repeatable } from '@accession/service';
import { Option } from 'commander';
import { type GuardFlags, guardOptionsOf } from './guard-flags.ts';

export interface Call extends GuardFlags {
  readonly paths: readonly string[];
  readonly data?: string;
  readonly watch?: true;
  readonly records?: true;
  readonly source?: string;
  readonly prio?: true;
  readonly operation?: Operation;
  readonly replace?: true;
  readonly again?: true;
}

const FOR_RECORDS = ['source', 'prio', 'operation', 'replace', 'force', 'allow', 'encoding', 'again'] as const;

export function parseCall(args: readonly string[]): Call {
  const command = newCommand(
    'accession extractor',
    'Sends each entry of a delivery to a queue or, with --records, makes a job of it. Then renames it to NAME.done.',
  )
    .argument('[paths...]', 'deliveries, or folders of them, in place of the setting dir')
    .option('--watch', 'keep running, and take deliveries as they come')
    .option('--records', 'split entries into records, and make one job of each delivery')
    .option('--data <dir>', 'the data folder')
    .optionsGroup('With --records:')
    .option('--source <name>', 'who delivered it; otherwise the inbox subfolder, or "default"')
    .option('--prio', 'go ahead of bulk jobs')
    .addOption(
      new Option('--operation <name>', 'what to do with each record').choices(['UPSERT', 'CREATE', 'UPDATE', 'DELETE']),
    )
    .option('--replace', 'replace RDF records whole')
    .addOption(repeatable('--allow <guards>', 'lift the guards that you name: conflicts, stale or deletions'))
    .option('--force', 'lift all three guards')
    .option('--encoding <name>', 'read MARC records that are not UTF-8 in this encoding')
    .option('--again', 'make a new job of a delivery that was loaded before')
    .addHelpText('after', '\nSettings are given as -Dname=value or in the environment, like -Djms.queue.dest=records.')
    .parse(args, { from: 'user' });
  return { ...command.opts(), paths: command.args };
}

export function requestOf(call: Call, target: string): Partial<JobRequest> {
  const { source, prio, operation, replace } = call;
  if (source?.trim() === '') throw new UsageError('--source is empty: expected a name, like "vendor-a"');
  if (target === 'record-load-api' && operation !== 'CREATE' && operation !== 'UPDATE') {
    throw new UsageError('TARGET is record-load-api, which needs --operation CREATE or --operation UPDATE');
  }
  return { source, target, priority: prio && 'prio', operation, replace, ...guardOptionsOf(call) };
}

/** A forgotten `--records` would otherwise send whole files to a queue that nobody reads, and rename them. */
export function refuseRecordsFlags(call: Call): void {
  const flag = FOR_RECORDS.find((name) => call[name] !== undefined);
  if (flag) throw new UsageError(`--${flag} has no meaning in raw mode: add --records`);
}
