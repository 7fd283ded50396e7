/** Something that a user should know about a record that was read or loaded all the same. */
export interface Note {
  /** The summary counts notes by this. */
  readonly kind:
    | 'repaired'
    | 'encoded-twice'
    | 'doubtful-encoding'
    | 'unknown-mnemonic'
    | 'relative-iri'
    | 'invalid-literal'
    | 'doubtful-cell'
    | 'no-001'
    | 'graph-name-dropped'
    | 'keys-dropped'
    | 'key-twice'
    | 'no-iri'
    | 'direction-dropped'
    | 'blank-node-joined'
    | 'long-subfield-code'
    | 'values-removed'
    | 'nothing-to-delete'
    | 'warned';
  readonly text: string;
  /** How much it adds to that count, where not 1. */
  readonly count?: number;
}
