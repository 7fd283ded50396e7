import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { UsageError } from './usage-error.ts';

export interface NamedSecret {
  readonly passwordFile?: string | undefined;
  readonly passwordEnv?: string | undefined;
}

/**
 * The password that a configuration file names, if it names one. A refusal does not repeat the name, since people
 * write the password itself there.
 */
export async function readSecret(
  { passwordFile, passwordEnv }: NamedSecret,
  configFolder: string,
): Promise<string | undefined> {
  if (passwordFile !== undefined) {
    const bytes = await readFile(resolve(configFolder, passwordFile)).catch(({ code }: NodeJS.ErrnoException) => {
      throw new UsageError(`its passwordFile cannot be read (${code}): expected a path that starts at ${configFolder}`);
    });
    return new TextDecoder().decode(bytes).replace(/[\r\n]+$/, '');
  }
  if (passwordEnv === undefined) return undefined;
  // biome-ignore lint/style/noProcessEnv: the user's file names the variable, so it is no setting.
  const password = process.env[passwordEnv];
  if (!password) throw new UsageError('the environment variable that its passwordEnv names is not set');
  return password;
}

// Runs to the last "@" of the word, since people paste passwords that hold "@" or "/" into URLs unescaped.
const USER_AND_PASSWORD = /(?<=:\/\/)(?:[^\s/:"]*:[^\s"]{0,512}|[^\s/@:"]+)@/g;

/** Replaces the user name and password of every URL in the text. */
export function hideCredentials(text: string): string {
  return text.includes('@') ? text.replace(USER_AND_PASSWORD, '***@') : text;
}
