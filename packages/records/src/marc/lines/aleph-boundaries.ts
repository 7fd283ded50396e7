import type { Raw } from '../frame.ts';
import type { Boundaries } from './frames.ts';

/** A `scrap` is what is left of a record's first line. */
type Kind = 'FMT' | 'LDR' | 'scrap' | 'field';

const OPENING = /^(?:[1-9]\d{9,} |.{0,12}?)(FMT|LDR) +[A-Z] /;
const SCRAP = /^(?!\d{9,} \w{3}.. [A-Z] )(?:\d{1,9}(?: F?)?$|[^$]{0,14}(?:FM|MT|F.T))/;

/** A record is a run of one system number. A damaged line stays with its record, which must not load without it. */
export function alephBoundaries(): Boundaries {
  /** Those of the record's first lines. They differ only where it is damaged. */
  let numbers: string[] = [];
  let first: Kind = 'field';
  let hasLeader = false;
  let hasFields = true;

  return ({ raw }, next) => {
    const [number, nextNumber] = [systemNumber(raw), systemNumber(next?.raw ?? '')];
    const [kind, nextKind] = [kindOf(raw), kindOf(next?.raw ?? '')];
    const isKnown = numbers.some((known) => known === number || known === nextNumber);
    const nextIsFirst = nextKind === first && nextNumber !== undefined;

    let begins: boolean;
    if (!hasLeader && !hasFields) begins = kind === 'FMT' && first === 'FMT';
    // Files made for loading may give every record the same number, so a second leader begins a record too.
    else if (kind === 'LDR') begins = hasLeader || !isKnown;
    else if (kind === 'FMT') begins = !isKnown || (hasLeader && nextKind === 'LDR');
    else if (isKnown) begins = false;
    else if (kind === 'scrap') begins = raw.includes('F') || (nextKind !== 'field' && !nextIsFirst);
    else begins = number !== undefined && (number === nextNumber || isInSequence(numbers[0], number, nextNumber));

    if (begins) [numbers, first, hasLeader, hasFields] = [[], kind, false, false];
    if (number !== undefined && numbers.length < 2) numbers.push(number);
    hasLeader ||= kind === 'LDR';
    hasFields ||= kind === 'field' && number !== undefined;
    return begins;
  };
}

/** Catmandu writes a longer id in full. */
export function systemNumber(line: Raw): string | undefined {
  return /^(?:\d{9}|[1-9]\d{9,})(?= )/.exec(line)?.[0];
}

function kindOf(line: Raw): Kind {
  const tag = OPENING.exec(line)?.[1];
  if (tag === 'FMT' || tag === 'LDR') return tag;
  return SCRAP.test(line) ? 'scrap' : 'field';
}

/** A lone line with a number of its own is a record if that number fits in, and otherwise a slip in the record before. */
function isInSequence(before: string | undefined, number: string, after: string | undefined): boolean {
  return (
    before === undefined ||
    (before < number && (after === undefined ? Number(number) - Number(before) < 2 : number < after))
  );
}
