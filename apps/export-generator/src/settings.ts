import { integer, parsed, type Settings, setting, text, yesOrNo } from '@accession/config';
import { dataSettings } from '@accession/disk';
import { leaseSettings } from '@accession/jobs';

const fileBase = parsed('the start of a file name, with no folder', (value) =>
  /^[^./\\\p{Cc}][^/\\\p{Cc}]{0,150}$/u.test(value) ? value : undefined,
);

/** What `accession run` needs to export, with its defaults. */
export const exportSettings = {
  ...dataSettings,
  ...leaseSettings,
  EXPORT_FILE_BASE: setting(fileBase, { about: 'What the names of the dumps begin with.', default: 'catalogue' }),
  FILE_OUTPUT_DIR: setting(text, {
    about: "The folder for the dumps; by default the data folder's `exports/`.",
    example: '/share/exports',
  }),
  EXPORT_KEEP: setting(integer(1), {
    about: 'How many exports are kept; older ones are removed with their tasks and metadata.',
    default: '10',
  }),
  EXPORT_WAIT_SECONDS: setting(integer(0, 86_400), {
    about: 'How long an export waits for a partly loaded job before it warns and dumps what is loaded.',
    default: '600',
  }),
  CSV_ESCAPE_FORMULAS: setting(yesOrNo, {
    about: "Whether a CSV cell that a spreadsheet would run as a formula gets a leading `'`.",
    default: 'true',
  }),
};

/** With no `EXPORT_KEEP`, all exports are kept. */
export type ExportSettings = Omit<Settings<typeof exportSettings>, 'EXPORT_KEEP'> & {
  readonly EXPORT_KEEP: number | undefined;
};
