import { counter, type Monitor } from '@accession/service';
import type { Result } from './deliveries/take.ts';

/** Adds the extractor's metric to the monitor, and gives the `onResult` that feeds it. */
export function measureDeliveries(monitor: Monitor): (result: Result) => void {
  const deliveries = counter('accession_deliveries_total', 'Deliveries that this process took from a folder.', {
    label: 'result',
    values: ['done', 'failed'],
  });
  monitor.add(deliveries);
  return ({ kind }) => kind !== 'waiting' && deliveries.count(kind);
}
