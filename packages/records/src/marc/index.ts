export type { ControlField, DataField, Field, MarcRecord, Subfield } from './marc-record.ts';
