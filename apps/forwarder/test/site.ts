/** An empty destination of one kind, as the contract suite and the chaos rounds see it. */
export interface Site {
  /** The lines of its file, less `sources`, `rules` and `paused`. Secrets are in `secrets`. */
  readonly yaml: string;
  /** The files to make below config/, by path. */
  readonly secrets?: Readonly<Record<string, string>>;
  /** Whether it gets MARC records that are not bibliographic. */
  readonly takesEveryKind: boolean;
  /** The outgoing id and 245 $a of each record that a user finds there now, read without the forwarder's code. A record that is there twice comes twice. */
  held(): Promise<{ id: string; title: string }[]>;
  /** Makes it unreachable, or reachable again, under the same address. */
  setDown(isDown: boolean): Promise<void>;
  close(): Promise<void>;
}
