/** The shape that NatLibFi's services exchange, and so the shape of our messages. */
export interface MarcRecord {
  readonly leader: string;
  readonly fields: readonly Field[];
}

export type Field = ControlField | DataField;

export interface ControlField {
  readonly tag: string;
  readonly value: string;
}

export interface DataField {
  readonly tag: string;
  readonly ind1: string;
  readonly ind2: string;
  readonly subfields: readonly Subfield[];
}

export interface Subfield {
  readonly code: string;
  readonly value: string;
}
