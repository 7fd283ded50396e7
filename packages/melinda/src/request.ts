import type { Job, MessageHeaders } from '@accession/jobs';

/** The target of all that Melinda's services ask for. */
export const RECORD_LOAD_API = 'record-load-api';

/** What Melinda's HTTP service put in its job. */
export interface MelindaRequest {
  readonly cataloger: string | null;
  readonly noop: boolean;
  readonly fixType: string | null;
  /** These win over the importer's settings and the messages. */
  readonly loadParams: Readonly<
    Partial<Record<'pActiveLibrary' | 'pCatalogerIn' | 'pLogFile' | 'pRejectFile', string>>
  >;
}

/** What one of Melinda's messages said about its record. */
export interface MelindaHeaders extends MessageHeaders {
  readonly cataloger?: string;
  readonly fixType?: string;
  readonly recordMetadata?: unknown;
  readonly notes?: readonly string[];
}

/** A job of our own has none. */
export function melindaRequestOf({ origin }: Job): MelindaRequest | undefined {
  return origin.kind === 'request' ? (origin.details as MelindaRequest) : undefined;
}

export function headersOf(record: { readonly headers?: MessageHeaders } | undefined): MelindaHeaders | undefined {
  return record?.headers;
}
