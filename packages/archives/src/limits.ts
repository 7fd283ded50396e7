import { byteSize, formatBytes, integer, type Settings, setting } from '@accession/config';
import { dataSettings } from '@accession/disk';
import { Damage } from './damage.ts';

export const archiveSettings = {
  ...dataSettings,
  MAX_ENTRIES: setting(integer(1), {
    about: 'The most files in a delivery, counting inner archives and their files.',
    default: '5000000',
  }),
  MAX_UNPACKED_SIZE: setting(byteSize, { about: 'The largest size of a delivery when unpacked.', default: '200 GiB' }),
  MAX_UNPACK_RATIO: setting(integer(1), {
    about: 'How many times larger a delivery may get when unpacked. It applies only beyond 1 GiB.',
    default: '1000',
  }),
  MAX_ARCHIVE_DEPTH: setting(integer(1, 100), {
    about: 'How deep archives may lie inside each other. A zip in a zip is 2, and a .tar.gz is 1.',
    default: '3',
  }),
};

export type ArchiveSettings = Settings<typeof archiveSettings>;

const RATIO_APPLIES_FROM = 1024 ** 3;

/** What one delivery has used of its limits. Each method throws as soon as its limit is passed. */
export class Limits {
  readonly #settings: ArchiveSettings;
  readonly #packedSize: number;
  readonly #bytes = new Map<string, number>();
  #entries = 0;

  constructor(settings: ArchiveSettings, packedSize: number) {
    this.#settings = settings;
    this.#packedSize = packedSize;
  }

  countEntry(): void {
    this.#checkEntries(++this.#entries);
  }

  /** The same bytes pass through every layer of packing around them, so each layer has a sum of its own. */
  countBytes(layer: string, bytes: number): void {
    const sum = (this.#bytes.get(layer) ?? 0) + bytes;
    this.#bytes.set(layer, sum);
    this.#checkBytes(sum);
  }

  /** For what an archive says that it holds. Nothing is counted. */
  checkStated(entries: number, bytes: number): void {
    this.#checkEntries(this.#entries + entries);
    this.#checkBytes(bytes);
  }

  #checkEntries(count: number): void {
    const most = this.#settings.MAX_ENTRIES;
    if (count > most) throw new Damage(`the delivery has more than ${most} entries (MAX_ENTRIES)`);
  }

  #checkBytes(sum: number): void {
    const { MAX_UNPACKED_SIZE: most, MAX_UNPACK_RATIO: ratio } = this.#settings;
    if (sum > most) throw new Damage(`the delivery unpacks to more than ${formatBytes(most)} (MAX_UNPACKED_SIZE)`);
    if (sum > RATIO_APPLIES_FROM && sum > ratio * this.#packedSize) {
      const packed = formatBytes(this.#packedSize);
      throw new Damage(`the delivery unpacks to more than ${ratio} times its ${packed} (MAX_UNPACK_RATIO)`);
    }
  }

  checkDepth(depth: number): void {
    const most = this.#settings.MAX_ARCHIVE_DEPTH;
    if (depth > most) throw new Damage(`archives lie more than ${most} deep inside each other (MAX_ARCHIVE_DEPTH)`);
  }
}
