import { escapeControls } from './print.ts';

const WIDTH = 24;
const REDRAW_MS = 80;
const CLEAR_LINE = '\r\x1b[2K';

/** One line on standard error that shows how far the work has come. It draws only on a terminal. */
export class ProgressBar {
  readonly #output: NodeJS.WriteStream = process.stderr;
  #label = '';
  #drawnAt = 0;

  /** Without a fraction it shows the label alone. */
  show(label: string, fraction?: number): void {
    if (!this.#output.isTTY || (label === this.#label && performance.now() - this.#drawnAt < REDRAW_MS)) return;
    this.#label = label;
    this.#drawnAt = performance.now();
    const done = Math.min(fraction || 0, 1);
    const bar = '█'.repeat(Math.round(done * WIDTH)).padEnd(WIDTH, '░');
    const line =
      fraction === undefined ? `${label}…` : `${bar} ${String(Math.floor(done * 100)).padStart(3)}%  ${label}`;
    // With wrapping off, a line that is too long cannot leave its beginning behind.
    this.#output.write(`${CLEAR_LINE}\x1b[?7l${escapeControls(line)}\x1b[?7h`);
  }

  clear(): void {
    if (this.#label !== '') this.#output.write(CLEAR_LINE);
    this.#label = '';
  }

  /** For the log, whose lines would otherwise land on the bar. */
  write(line: string): void {
    this.clear();
    this.#output.write(line);
  }
}
