import type { Command } from '../programs.ts';

/** All that differs from one kind of server to another. */
export interface Recipe<Address, Options, Space> {
  /** The command that starts it, less the arguments, or `undefined` if it is not installed. */
  find(): Command | undefined;
  /** Writes its configuration into the empty folder. */
  prepare(program: Command, folder: string, options: Options): Promise<Launch<Address>>;
  /** Sets apart a place for one test on a server that others use too. */
  reserve(address: Address, namespace: string): Promise<Space>;
}

export interface Launch<Address> {
  readonly address: Address;
  readonly command: Command;
  readonly env?: Readonly<Record<string, string>>;
  /** Throws, or gives `false`, until the server can be used. */
  isReady(output: string): boolean | Promise<boolean>;
}
