import { dataFolder } from '@accession/disk';
import { meaningOf } from '@accession/sources';
import type { Fetching } from '../fetching.ts';
import { shown } from '../http-client.ts';
import { isUpload, localName } from '../remotes/names.ts';
import { Refused } from '../remotes/remote.ts';
import { Vendor } from '../remotes/vendor.ts';
import { takeComplete } from './complete.ts';
import { downloadName } from './download.ts';
import { lookAtOffer } from './offer.ts';
import { takeEach } from './take-each.ts';

/** Makes deliveries of the vendor's new and changed files. Gives the names of those that must wait. */
export async function fetchFiles(url: string, fetching: Fetching): Promise<string[]> {
  const { profile, settings, workplace, log, signal } = fetching;
  const vendor = new Vendor(
    {
      keys: { ...profile.fetch, url },
      configFolder: dataFolder(settings.ACCESSION_DATA).config,
      timeoutMs: settings.FETCH_TIMEOUT_SECONDS * 1000,
      mostRatio: settings.MAX_UNPACK_RATIO,
      signal,
      isIgnored: (name) => meaningOf(profile.files, [name]).ignore === true,
    },
    settings.FETCH_RETRY_SECONDS * 1000,
  );
  try {
    const offer = await lookAtOffer(vendor, fetching);
    if (offer.length === 0) log.warn(`${shown(url)} has no file that fits the profile ${profile.stored.name}`);
    await workplace.dropDownloadsBut(new Set(offer.map((file) => downloadName(file, fetching))));
    const waiting = profile.complete
      ? await takeComplete(vendor, offer, fetching)
      : await takeEach(
          vendor,
          offer.filter(({ name }) => !isUpload(name)),
          fetching,
        );
    // A page may keep its links to old files that are gone.
    const missing = offer.find(({ fault, seen }) => fault && !(seen && profile.fetch.links));
    if (missing) throw new Refused(missing.fault);
    if (waiting.length === 0) await workplace.dropDownloadsBut(new Set());
    return waiting.map(({ name }) => localName(name));
  } finally {
    vendor.close();
  }
}
