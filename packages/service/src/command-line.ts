import { Command } from 'commander';
import root from '../../../package.json' with { type: 'json' };

/** A command line with `--help` and `--version`, which leaves ending the process to `launch`. */
export function newCommand(name: string, description: string): Command {
  return new Command(name)
    .description(description)
    .version(root.version)
    .showHelpAfterError('Add --help to see how to call it.')
    .exitOverride();
}
