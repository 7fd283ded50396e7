const MOST_BYTES = 24 * 1024 * 1024;

/** Runs requests side by side, up to a number of them and a sum of their bodies' sizes. One caller feeds it. */
export class RequestPool {
  readonly #size: number;
  #running = 0;
  #bytes = 0;
  #failure: { error: unknown } | undefined;
  #wake = (): void => {};

  /** Ends only when every request has, so that nothing is written after a failure was reported. */
  static async run(size: number, feed: (pool: RequestPool) => Promise<void>): Promise<void> {
    const pool = new RequestPool(size);
    await feed(pool).finally(() => pool.idle());
    pool.#throwFailure();
  }

  private constructor(size: number) {
    this.#size = size;
  }

  /** Waits for room, and starts the request. Throws instead if an earlier one has failed. */
  async start(request: () => Promise<unknown>, bytes = 0): Promise<void> {
    await this.#until(() => this.#running === 0 || (this.#running < this.#size && this.#bytes + bytes <= MOST_BYTES));
    this.#throwFailure();
    this.#running++;
    this.#bytes += bytes;
    request()
      .catch((error) => {
        this.#failure ??= { error };
      })
      .finally(() => {
        this.#running--;
        this.#bytes -= bytes;
        this.#wake();
      });
  }

  idle(): Promise<void> {
    return this.#until(() => this.#running === 0);
  }

  async #until(holds: () => boolean): Promise<void> {
    while (!holds()) {
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
  }

  #throwFailure(): void {
    if (this.#failure) throw this.#failure.error;
  }
}
