import { readFileSync } from 'node:fs';
import { parseEnv } from 'node:util';
import { unknownSettings } from './misspellings.ts';
import { UsageError } from './usage-error.ts';

/** One place that settings come from, as text by name. */
export type Layer = Readonly<Record<string, string | undefined>>;

const FILE_SETTING = 'ACCESSION_SETTINGS';

/**
 * Takes the `-DNAME=value` flags out of a program's arguments. The layers come strongest first: those flags,
 * the environment, and the `NAME=value` file that `ACCESSION_SETTINGS` names.
 */
export function splitSettings(
  argv: readonly string[],
  environment: Layer,
): { args: string[]; layers: Layer[]; unknown: string[] } {
  const flags: Record<string, string> = {};
  const args: string[] = [];
  for (const argument of argv) {
    const [, name, value] = args.includes('--') ? [] : (/^-D([^=]+)=(.*)$/s.exec(argument) ?? []);
    if (name === undefined || value === undefined) args.push(argument);
    else flags[name] = value;
  }
  const file = flags[FILE_SETTING] || environment[FILE_SETTING];
  const layers = file ? [flags, environment, readFile(file)] : [flags, environment];
  return { args, layers, unknown: unknownSettings(Object.keys(flags)) };
}

function readFile(path: string): Layer {
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
    // Node 20 loses the setting that follows an indented comment or a line of spaces.
    return parseEnv(text.replace(/^[ \t]+/gm, '')) as Layer;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const fault = code === 'ERR_ENCODING_INVALID_ENCODED_DATA' ? 'is not UTF-8' : `cannot be read (${code})`;
    throw new UsageError(`${FILE_SETTING} is "${path}", which ${fault}`);
  }
}
