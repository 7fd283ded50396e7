/*
 * Follows a page of the manual as a reader would.
 *
 * - A `yaml` block that begins with a comment such as `# accession-data/config/publish.yaml` is saved as that file.
 * - In a `console` block, each line that begins with `$ ` is run, and the lines below it are what it must print.
 *   A line with only `…` stands for any lines. Times may differ.
 * - Other blocks are not run. Commands that install something, or need Docker, stand in `sh` blocks.
 */
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { eventually, runApp, temporaryFolder } from '@accession/testing';
import { EXAMPLES } from '../accession.ts';

const MAIN = fileURLToPath(new URL('../../dist/main.js', import.meta.url));
// After a backslash, such digits are part of a leader in MarcEdit text.
const JOB_ID = /(?<![\w\\])[0-9a-f]{8}\b/g;
const TIME = /\d{4}-\d\d-\d\d( \d\d:\d\d)?|\d\d:\d\d:\d\d|\d{17}/g;

/** A reader in an empty folder with a copy of the examples. `standIns` maps what the pages say to what it is here. */
export function reader(standIns = {}, settings = {}) {
  const cwd = temporaryFolder();
  cpSync(EXAMPLES, join(cwd, 'examples'), { recursive: true });
  const env = { PATH: process.env.PATH, FETCH_SETTLE_SECONDS: '1', WATCH_SETTLE_SECONDS: '1', ...settings };
  const jobs = [];
  let server;

  // Jobs' ids are random, so the pages call each job by a hash of its place among the jobs that they show.
  const shownId = (id) => {
    if (!jobs.includes(id)) jobs.push(id);
    return createHash('sha256')
      .update(`job ${jobs.indexOf(id)}`)
      .digest('hex')
      .slice(0, 8);
  };
  const asItIsHere = (text) =>
    Object.entries(standIns).reduce(
      (result, [shown, real]) => result.replaceAll(shown, () => real),
      text.replace(JOB_ID, (shown) => jobs.find((id) => shownId(id) === shown) ?? shown),
    );
  const asPagesSay = (text) =>
    Object.entries(standIns)
      .reduce((result, [shown, real]) => result.replaceAll(real, () => shown), text.replaceAll(`${cwd}/`, ''))
      .replace(JOB_ID, shownId)
      .trimEnd()
      .replace(/.$/, '$&\n');

  const inShell = (command) =>
    new Promise((resolve) => {
      const script = `exec 2>&1; accession() { "${process.execPath}" "${MAIN}" "$@"; }; ${command}`;
      execFile('bash', ['-c', script], { cwd, env }, (_error, output) => resolve(output));
    });

  /** Gives `shown` if the command prints that, and otherwise what it does print. */
  async function outputOf(command, shown) {
    const isServe = command === 'accession serve';
    if (isServe) server = runApp('cli', ['serve'], { cwd, env });
    let printed;
    const printsWhatIsShown = async () => {
      printed = asPagesSay(isServe ? server.stdout() : await inShell(asItIsHere(command)));
      return agrees(shown, printed);
    };
    // While `serve` works in the background, a reader asks again until it has caught up.
    const isRight = server ? await eventually(printsWhatIsShown, 30_000).catch(() => false) : await printsWhatIsShown();
    return isRight ? shown : printed;
  }

  async function followBlock(block) {
    const [, language, body] = /^```(\w*)\n(.*)```$/s.exec(block);
    const file = /^# (accession-data\/\S+)\n/.exec(body)?.[1];
    if (language === 'yaml' && file) {
      mkdirSync(dirname(join(cwd, file)), { recursive: true });
      writeFileSync(join(cwd, file), asItIsHere(body));
    }
    if (language !== 'console') return block;
    let transcript = '';
    for (const [, command, shown] of body.matchAll(/^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm)) {
      transcript += `$ ${command}\n${await outputOf(command, shown)}`;
    }
    return `\`\`\`console\n${transcript}\`\`\``;
  }

  return {
    /** Gives the page's text, with the real output in place of any that is wrong. */
    async follow(path) {
      let page = '';
      for (const part of readFileSync(path, 'utf8').split(/^(```\w*\n.*?^```)$/ms)) {
        page += part.startsWith('```') ? await followBlock(part) : part;
      }
      await server?.kill('SIGTERM');
      server = undefined;
      return page;
    },
  };
}

function agrees(shown, printed) {
  const literally = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const pattern = shown
    .replace(TIME, 'TIME')
    .split(/^ *…\n/m)
    .map(literally)
    .join('(?:.*\n)*');
  return new RegExp(`^${pattern}$`).test(printed.replace(TIME, 'TIME'));
}
