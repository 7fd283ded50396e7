import { preload } from './measure.ts';

/** The environment for an app whose clock is that many hours ahead. */
export function clockAhead(hours: number): { NODE_OPTIONS: string } {
  const code = `const Real = Date, now = () => Real.now() + ${hours} * 3600_000;
    globalThis.Date = class extends Real { constructor(...given) { super(...(given.length ? given : [now()])); } static now = now; };`;
  return { NODE_OPTIONS: preload(code) };
}
