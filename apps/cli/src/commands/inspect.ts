import { readSettings, UsageError } from '@accession/config';
import { findDeliveries, guardOptionsOf, inspectFiles, proposeProfile, queueingSettings } from '@accession/extractor';
import { EXIT } from '@accession/service';
import type { Command } from '../command.ts';
import { inspectionLines } from '../output/inspection-lines.ts';
import { print, printJson } from '../output/print.ts';

interface Flags {
  readonly encoding?: string;
  readonly profile?: true;
}

export const inspect: Command<Flags> = async ({ operands, flags, layers, signal }) => {
  const settings = readSettings(queueingSettings, layers);
  const { encoding } = guardOptionsOf(flags);
  const paths = await findDeliveries(operands, { data: settings.ACCESSION_DATA });
  if (paths.length === 0) throw new UsageError(`there is no delivery in ${operands.join(', ')}`);
  const found = await inspectFiles(paths, { settings, encoding, signal });
  const profile = proposeProfile(found, operands[0] ?? '', encoding);

  if (flags.json) await printJson({ ...found, profile });
  else await print([...(flags.profile ? [] : inspectionLines(found)), ...profile.trimEnd().split('\n')]);
  return EXIT.ok;
};
