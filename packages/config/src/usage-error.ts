/** The call or the settings are wrong, so trying again cannot help. It ends a program with status 2. */
export class UsageError extends Error {
  override readonly name = 'UsageError';
}
