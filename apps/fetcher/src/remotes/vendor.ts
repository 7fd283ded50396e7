import { UsageError } from '@accession/config';
import { isDiskFault } from '@accession/disk';
import { isBug, retry } from '@accession/service';
import { Refused, type Remote, type RemoteOptions } from './remote.ts';

/** A vendor's server, over as many connections as it takes. */
export class Vendor {
  readonly #options: RemoteOptions;
  readonly #retryMs: number;
  #remote: Remote | undefined;

  constructor(options: RemoteOptions, retryMs: number) {
    this.#options = options;
    this.#retryMs = retryMs;
  }

  /** A web server may give a new date or tag with each answer, though the file is the same. */
  get isWeb(): boolean {
    return /^http/i.test(this.#options.keys.url);
  }

  /**
   * After a fault of the network, does the work again on a new connection. The time for that begins anew whenever
   * `hasAdvanced` says that the last try got further than any before.
   */
  async ask<T>(work: (remote: Remote) => Promise<T>, hasAdvanced = (): boolean => false): Promise<T> {
    const { signal } = this.#options;
    for (;;) {
      let advanced = false;
      const when = (error: unknown): boolean => {
        advanced = isTemporary(error) && this.#retryMs > 0 && hasAdvanced();
        return isTemporary(error) && !advanced;
      };
      try {
        return await retry(() => this.#try(work), { forMs: this.#retryMs, when, signal });
      } catch (error) {
        if (!advanced || signal.aborted) throw error;
      }
    }
  }

  close(): void {
    this.#remote?.close();
    this.#remote = undefined;
  }

  async #try<T>(work: (remote: Remote) => Promise<T>): Promise<T> {
    try {
      this.#remote ??= await open(this.#options);
      return await work(this.#remote);
    } catch (error) {
      this.close();
      throw error;
    }
  }
}

async function open(options: RemoteOptions): Promise<Remote> {
  const { protocol } = new URL(options.keys.url);
  if (protocol === 'sftp:') return (await import('./sftp.ts')).openSftp(options);
  if (protocol.startsWith('ftp')) return (await import('./ftp.ts')).openFtp(options);
  return (await import('./web.ts')).openWeb(options);
}

function isTemporary(error: unknown): boolean {
  return !(error instanceof UsageError || error instanceof Refused || isDiskFault(error) || isBug(error));
}
