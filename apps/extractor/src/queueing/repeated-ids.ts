import { type GuardRules, type RecordItem, resolveRepeatedId, resolveSharedName } from '@accession/decisions';
import type { ItemList } from './item-list.ts';

/** Where a delivery has a MARC record several times, this leaves one to be loaded, and skips or rejects the others. */
export async function resolveRepeatedIds(items: ItemList, rules: GuardRules): Promise<void> {
  let toLoad: readonly RecordItem[] = [];
  for await (const item of items.withRepeatedKey()) {
    if (item.kind !== 'record') continue;
    const own = item.position.toDelete ? { ...rules, operation: 'DELETE' as const } : rules;
    const resolved = resolveRepeatedId(own, toLoad[0]?.record.match === item.record.match ? toLoad : [], item);
    for (const replaced of resolved.replaced) items.replace(replaced);
    toLoad = resolved.toLoad;
  }
  for await (const { item, earlier } of items.withSharedName()) {
    for (const replaced of resolveSharedName(rules, earlier, item)) items.replaceWithKey(replaced);
  }
}
