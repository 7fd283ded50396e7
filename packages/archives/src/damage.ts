/** What a reader of one format found wrong. It does not know where it is; `entriesOf` adds that. */
export class Damage extends Error {
  override readonly name = 'Damage';
}

export function cutShort(what: string): Damage {
  return new Damage(`the ${what} is cut short; it may not have been copied whole`);
}

export function encrypted(): Damage {
  return new Damage('it is encrypted; deliver it without a password');
}

/** Errors of the libraries that decode for us mean bad input, unless they only pass on one of our own or the disk's. */
export function asDamage(error: unknown, what: string): unknown {
  if (!(error instanceof Error) || error.name !== 'Error' || 'syscall' in error) return error;
  return new Damage(`the ${what} is damaged (${error.message})`, { cause: error });
}
