import { counted } from '@accession/config';
import type { Notices } from '@accession/notices';
import type { SendResult } from '@accession/outgoing';

/** For `onSent`: tells NOTIFY_URL of a send that fails, rejects records or leaves some unknown. */
export function noticesOfSends(notices: Notices): (result: SendResult) => Promise<void> {
  return async ({ name, error, needsConsent, rejected, unknown, troubles }) => {
    const such = (status: string): string => {
      const first = troubles.find((trouble) => trouble.status === status);
      return first ? `, such as ${first.id}: ${first.reason}` : '';
    };
    // Each trouble has a subject of its own, so that one that lasts does not hide another.
    const track = (subject: string, text: string | false | null): Promise<void> =>
      text ? notices.tellTrouble(`${subject} ${name}`, text) : notices.endTrouble(`${subject} ${name}`);

    if (rejected > 0) await notices.tell(`${name} rejected ${counted(rejected, 'record')}${such('rejected')}`);
    await track('send', !needsConsent && error && `the send to ${name} failed: ${error}`);
    // A send that has failed does not show whether deletions still wait, or records are still unknown.
    if (error && !needsConsent) return;
    await track('deletions at', needsConsent && `the send to ${name} waits: ${error}`);
    if (error) return;
    await track(
      'unknown at',
      unknown > 0 && `the send to ${name} left ${counted(unknown, 'record')} unknown${such('unknown')}`,
    );
  };
}
