import { sourceMeant } from '@accession/decisions';
import type { Job } from '@accession/jobs';
import { whySourceWaits } from '@accession/sources';
import { UPLOAD_KEPT_DAYS, type Upload } from '@accession/uploads';
import type { Dashboard } from '../dashboard.ts';
import { Refusal } from '../refusal.ts';

export type UploadProgress = { readonly upload: Upload } & (
  | { readonly state: 'waiting'; readonly reason?: string | undefined }
  | { readonly state: 'refused'; readonly reason: string }
  | { readonly state: 'taken' | 'repeat'; readonly job: Job }
);

export async function findUpload({ uploads, jobs, settings }: Dashboard, id: string): Promise<UploadProgress> {
  const upload = await uploads.get(id);
  if (!upload) throw new Refusal(404, `there is no such upload; each is kept for ${UPLOAD_KEPT_DAYS} days`);
  const receipt = await uploads.receiptOf(id);
  if (receipt && 'refusal' in receipt) return { upload, state: 'refused', reason: receipt.refusal };
  // The job is there while the delivery is still being read, well before the receipt.
  const job = await jobs.get(receipt?.job ?? id);
  if (job) return { upload, state: receipt?.repeat ? 'repeat' : 'taken', job };
  const source = sourceMeant(upload.source, await jobs.sources());
  return { upload, state: 'waiting', reason: await whySourceWaits(jobs, settings.ACCESSION_DATA, source) };
}
