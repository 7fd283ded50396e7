// These only rename and regroup. What is missing or of the wrong type stays so, and is rejected afterwards.

/** MARC-JSON follows MARCXML's names, with a list of control fields and a list of data fields. */
export function fieldsOfMarcJson(record: Readonly<Record<string, unknown>>): unknown[] | undefined {
  const lists = [/^control_?fields?$/i, /^data_?fields?$/i].flatMap((name) =>
    Object.entries(record).flatMap(([key, list]) => (name.test(key) ? [list] : [])),
  );
  if (lists.length === 0) return undefined;
  return lists.flat().map((field) => {
    const { tag, ind, ind1, ind2, subfield, subfields = subfield, data, value = data } = Object(field);
    if (subfields === undefined) return { tag, value };
    const [first = ind1, ...second] = typeof ind === 'string' ? ind : [];
    return { tag, ind1: first, ind2: second.join('') || ind2, subfields: [subfields].flat().map(subfieldOfMarcJson) };
  });
}

function subfieldOfMarcJson(subfield: unknown): unknown {
  const { code, data, value = data } = Object(subfield);
  return { code, value };
}

/** MARC-HASH has `["245", "1", "0", [["a", "Emma"]]]`, and marcjs `["245", "10", "a", "Emma"]`. */
export function fieldOfArray([tag, ...rest]: readonly unknown[]): unknown {
  const [first, second, pairs] = rest;
  if (rest.length === 1) return { tag, value: first };
  const isHash = Array.isArray(pairs);
  const [ind1, ...ind2] = isHash ? [first] : String(first);
  const items: unknown[] = isHash ? pairs.flat() : rest.slice(1);
  const subfields = items.flatMap((code, at) => (at % 2 === 0 ? [{ code, value: items[at + 1] }] : []));
  return { tag, ind1, ind2: isHash ? second : ind2.join(''), subfields };
}
