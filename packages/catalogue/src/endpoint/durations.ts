import type { Triple } from '@accession/records';
import { XSD } from '../sparql/store.ts';

const DURATION = /^"(-?P(\d+Y)?(\d+M)?(?:\d+D)?(T[\dHMS.]+)?)"\^\^<(.*)>$/;

/**
 * Virtuoso refuses most spellings of a valid `xsd:duration`, such as P1D and P1Y. This gives the same value in one
 * that it takes. There is none for a duration with both months and a time.
 */
export function withStorableDuration(triple: Triple): Triple {
  const [, value, years, months, time, datatype] = DURATION.exec(triple.object) ?? [];
  if (datatype !== `${XSD}duration` && datatype !== `${XSD}yearMonthDuration`) return triple;
  if (!years && !months) return { ...triple, object: `"${value}"^^<${XSD}dayTimeDuration>` };
  return time ? triple : { ...triple, object: `"${value}T0S"^^<${XSD}duration>` };
}
