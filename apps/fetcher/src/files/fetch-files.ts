import { dataFolder } from '@accession/disk';
import { meaningOf } from '@accession/sources';
import type { Fetching } from '../fetching.ts';
import { shown } from '../http-client.ts';
import { isUpload, localName } from '../remotes/names.ts';
import { Refused } from '../remotes/remote.ts';
import { Vendor } from '../remotes/vendor.ts';
import { takeComplete } from './complete.ts';
import { downloadName } from './download.ts';
import { listVendorFiles } from './listing.ts';
import { takeEach } from './take-each.ts';

/** Makes deliveries of the vendor's new and changed files. Gives the names of those that must wait. */
export async function fetchFiles(url: string, fetching: Fetching): Promise<string[]> {
  const { profile, settings, staging, log, signal } = fetching;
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
    const listing = await listVendorFiles(vendor, fetching);
    if (listing.length === 0) log.warn(`${shown(url)} has no file that fits the profile ${profile.stored.name}`);
    await staging.dropDownloadsBut(new Set(listing.map((file) => downloadName(file, fetching))));
    const waiting = profile.complete
      ? await takeComplete(vendor, listing, fetching)
      : await takeEach(
          vendor,
          listing.filter(({ name }) => !isUpload(name)),
          fetching,
        );
    // A page may keep its links to old files that are gone.
    const missing = listing.find(({ fault, seen }) => fault && !(seen && profile.fetch.links));
    if (missing) throw new Refused(missing.fault);
    if (waiting.length === 0) await staging.dropDownloadsBut(new Set());
    return waiting.map(({ name }) => localName(name));
  } finally {
    vendor.close();
  }
}
