import { type GuardRules, type RecordItem, resolveRepeatedId, resolveSharedName } from '@accession/decisions';
import type { ItemList } from './item-list.ts';

/** Leaves one of the MARC records that stand for the same held one. */
export async function resolveRepeatedIds(items: ItemList, rules: GuardRules): Promise<void> {
  let standing: readonly RecordItem[] = [];
  for await (const item of items.withRepeatedKey()) {
    if (item.kind !== 'record') continue;
    const own = item.position.toDelete ? { ...rules, operation: 'DELETE' as const } : rules;
    const resolved = resolveRepeatedId(own, standing[0]?.record.match === item.record.match ? standing : [], item);
    for (const replaced of resolved.replaced) items.replace(replaced);
    standing = resolved.standing;
  }
  for await (const { item, earlier } of items.withSharedName()) {
    for (const replaced of resolveSharedName(rules, earlier, item)) items.replaceWithKey(replaced);
  }
}
