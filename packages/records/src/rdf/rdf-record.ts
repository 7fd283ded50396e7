/**
 * One subject with the blank nodes that it owns, as N-Triples in a canonical order and with canonical labels.
 * So two records say the same exactly when their texts are equal.
 */
export type RdfRecord = string;
