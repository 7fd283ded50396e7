import { LRUCache } from 'lru-cache';

export const WAIT_SECONDS = 60;
const MOST_OF_A_CLIENT = 10;
const MOST_OF_A_PEER = 100;
const MOST_ADDRESSES = 10_000;
const LONGEST_ADDRESS = 64;

export interface Sender {
  /** The other end of the connection, which may be a proxy. */
  readonly peer: string;
  /** The client that the peer says it is asking for. */
  readonly forwardedFor: string;
}

/**
 * Counts wrong tokens by the minute. Each client of a proxy is counted apart, so that one cannot lock out the rest.
 * Anyone can claim to be a proxy, though, so each peer has a limit too. That limit does not apply to clients that have
 * given the right token before.
 */
export class WrongTries {
  readonly #counts = new LRUCache<string, { readonly until: number; count: number }>({ max: MOST_ADDRESSES });
  readonly #known = new LRUCache<string, true>({ max: MOST_ADDRESSES });

  mustWait(sender: Sender): boolean {
    const client = clientOf(sender);
    if (this.#tally(client).count >= MOST_OF_A_CLIENT) return true;
    return !this.#known.has(client) && this.#tally(sender.peer).count >= MOST_OF_A_PEER;
  }

  note(sender: Sender, wasRight: boolean): void {
    if (wasRight) {
      this.#known.set(clientOf(sender), true);
      return;
    }
    for (const key of [clientOf(sender), sender.peer]) {
      const tally = this.#tally(key);
      tally.count += 1;
      this.#counts.set(key, tally);
    }
  }

  #tally(key: string): { readonly until: number; count: number } {
    const [tally, now] = [this.#counts.get(key), Date.now()];
    const until = now + WAIT_SECONDS * 1000;
    // The clock may have been set back.
    return tally && now < tally.until && tally.until <= until ? tally : { until, count: 0 };
  }
}

function clientOf({ peer, forwardedFor }: Sender): string {
  return `${peer} for ${forwardedFor.slice(-LONGEST_ADDRESS)}`;
}
