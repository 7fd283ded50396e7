import { identityOf, pack } from '@accession/records';

/** A record from lines like "245 $aTides$bof the harbour". "LDR dam" gives leader/05-07. */
export function marc(...lines) {
  const type = lines.find((line) => line.startsWith('LDR'))?.slice(4) ?? 'nam';
  const fields = lines
    .filter((line) => !line.startsWith('LDR'))
    .map((line) => {
      const [tag, value] = [line.slice(0, 3), line.slice(4)];
      const subfields = value
        .split('$')
        .slice(1)
        .map((text) => ({ code: text[0], value: text.slice(1) }));
      return tag < '010' ? { tag, value } : { tag, ind1: tag === '024' ? '7' : ' ', ind2: ' ', subfields };
    });
  return { leader: `00000${type.padEnd(3)} a2200000 i 4500`, fields };
}

/** As it travels in a queue. */
export function packed(...lines) {
  const data = marc(...lines);
  const { id, match } = identityOf(data);
  return { ...pack({ format: 'marc', id, data }), match };
}
