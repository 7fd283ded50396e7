import { MARCXML_CLOSING, MARCXML_OPENING, type MarcRecord, toIso2709, toMarcXml } from '@accession/records';
import type { Deletion, Rendered } from '../../kind.ts';

export type FormatName = 'iso2709' | 'marcxml';

interface Format {
  readonly extension: string;
  readonly opening: string;
  readonly closing: string;
  render(record: MarcRecord): Rendered;
}

export const FORMATS: Readonly<Record<FormatName, Format>> = {
  iso2709: {
    extension: 'mrc',
    opening: '',
    closing: '',
    render(record) {
      const written = toIso2709(record);
      if (written.kind === 'written') return { body: Buffer.from(written.bytes).toString() };
      return { reason: `${written.reason}. With format: marcxml it can be sent` };
    },
  },
  marcxml: {
    extension: 'xml',
    opening: MARCXML_OPENING,
    closing: MARCXML_CLOSING,
    render: (record) => ({ body: toMarcXml(record) }),
  },
};

/** If the record has become too long for the format since it was sent, its deletion holds only its ids. */
export function renderDeletion({ id, record }: Deletion, format: FormatName): Rendered {
  const whole = FORMATS[format].render(record);
  if ('body' in whole) return whole;
  const fields = record.fields.filter((field) =>
    'value' in field ? /^00[134]$/.test(field.tag) : field.subfields[0]?.value === `(accession)${id}`,
  );
  return FORMATS[format].render({ leader: record.leader, fields });
}
