import { spawn } from 'node:child_process';
import { pipeline } from 'node:stream/promises';
import { Damage } from '../damage.ts';
import type { Bytes } from '../entry.ts';

/** A call of one of libarchive's programs. The input is piped in, and nothing from it is ever an argument. */
export interface Call {
  readonly program: 'bsdtar' | 'bsdcat';
  readonly args: readonly string[];
  /** Completes "it is …". */
  readonly kind: string;
  readonly signal: AbortSignal | undefined;
}

/** Input can be made to keep a decoder busy without a byte coming out, which no limit on size would stop. */
const LONGEST_SILENCE_SECONDS = 120;
const LONGEST_COMPLAINT = 300;

/** What the program writes. A complaint counts as damage even with status 0, since it may stand for a lost entry. */
export async function* outputOf({ program, args, kind, signal }: Call, input: Bytes): AsyncGenerator<Buffer> {
  // biome-ignore lint/style/noProcessEnv: the program gets the PATH and none of our secrets
  const env = { PATH: process.env.PATH, LC_ALL: 'C.UTF-8' };
  const child = spawn(program, args, { env, signal, killSignal: 'SIGKILL' });
  let failure: unknown;
  const stop = (reason: unknown): void => {
    failure ??= reason;
    child.kill('SIGKILL');
    child.stdout.destroy();
  };
  child.on('error', (error: NodeJS.ErrnoException) => stop(error.code === 'ENOENT' ? missing(program, kind) : error));
  const ended = new Promise((resolve) => child.on('close', resolve));
  let complaint = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    complaint = (complaint + text).slice(0, LONGEST_COMPLAINT);
  });
  // The program may stop reading before the end, and its status says whether that is a fault.
  const fed = pipeline(noticingFaults(input, stop), child.stdin).catch(() => {});

  const silence = new Damage(`${program} has unpacked nothing of it in ${LONGEST_SILENCE_SECONDS} s`);
  const startWaiting = (): NodeJS.Timeout => setTimeout(stop, 1000 * LONGEST_SILENCE_SECONDS, silence);
  let waiting = startWaiting();
  try {
    for await (const piece of child.stdout) {
      clearTimeout(waiting);
      yield piece;
      waiting = startWaiting();
    }
    await ended;
  } catch (error) {
    failure ??= error;
  } finally {
    clearTimeout(waiting);
    child.kill('SIGKILL');
    await Promise.all([ended, fed]);
  }
  if (failure) throw failure;
  if (child.exitCode !== 0 || complaint) throw damaged(kind, complaint || `${program}: ${child.signalCode}`);
}

async function* noticingFaults(input: Bytes, onFault: (error: unknown) => void): AsyncGenerator<Buffer> {
  const pieces = input[Symbol.asyncIterator]();
  for (;;) {
    const next = await pieces.next().catch(onFault);
    if (!next || next.done) return;
    yield next.value;
  }
}

export function damaged(kind: string, detail: string): Damage {
  const [line] = detail.split(/\p{Cc}/u);
  return new Damage(`it is ${kind}, and is damaged, cut short or encrypted (${line})`);
}

function missing(program: string, kind: string): Damage {
  return new Damage(
    `it is ${kind}, which Accession opens with ${program}; install that (Debian's package is libarchive-tools), ` +
      'or deliver a zip, a tar or a 7z',
  );
}
