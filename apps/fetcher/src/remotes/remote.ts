import type { FetchKeys } from '@accession/sources';

/** A file as a vendor's server shows it at one moment. */
export interface RemoteFile {
  /** What the file is known by from one fetch to the next. */
  readonly key: string;
  /** The key that it may have had in an earlier fetch. A link's key depends on whether the page has others like it. */
  readonly otherKey?: string | undefined;
  /** It comes from the vendor, so it must pass through `localName` before it is used in a path. */
  readonly name: string;
  /** What the server is asked for. */
  readonly address: string;
  readonly size?: number | undefined;
  readonly modifiedAt?: number | undefined;
  /** Differs once the file has changed. There is none where the server does not tell. */
  readonly version?: string | undefined;
  /** Set for a link that leads to no file. */
  readonly fault?: string | undefined;
}

export interface Transfer {
  /** Where the body begins: at 0, if the server cannot resume. */
  readonly start: number;
  readonly body: AsyncIterable<Buffer>;
  /** False where a cut looks like the file's end. */
  readonly showsCuts: boolean;
  /** What the server calls the file as it sends it, if that is a better name. */
  readonly name?: string | undefined;
}

/** One connection to a vendor's server. It only reads. */
export interface Remote {
  list(): Promise<RemoteFile[]>;
  /** The file as it is now, unless it has gone. */
  look(file: RemoteFile): Promise<RemoteFile | undefined>;
  read(file: RemoteFile, start: number): Promise<Transfer>;
  close(): void;
}

export interface RemoteOptions {
  readonly keys: FetchKeys & { readonly url: string };
  readonly configFolder: string;
  readonly timeoutMs: number;
  readonly mostRatio: number;
  readonly signal: AbortSignal;
  /** Files that the profile ignores are not listed. */
  readonly isIgnored: (name: string) => boolean;
}

/** The server has said no, or the file is past a limit. That may be different later, but not within this fetch. */
export class Refused extends Error {}

/** Whether a later look shows the file as it was. */
export function isSame(file: RemoteFile, now: RemoteFile | undefined): boolean {
  return now !== undefined && now.size === file.size && (file.version === undefined || now.version === file.version);
}
