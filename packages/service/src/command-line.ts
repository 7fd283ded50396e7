import { Command, Option } from 'commander';
import root from '../../../package.json' with { type: 'json' };

/** A command line with `--help` and `--version`, which leaves ending the process to `launch`. */
export function newCommand(name: string, description: string): Command {
  return new Command(name)
    .description(description)
    .version(root.version)
    .showHelpAfterError('Add --help to see how to call it.')
    .exitOverride();
}

/** An option that may be given several times, and gathers its values. */
export function repeatable(flags: string, about: string): Option {
  return new Option(flags, about).argParser((value, earlier: readonly string[] = []) => [...earlier, value]);
}
