export type { Catalogue, Change, HeldRecord, Refusal } from './catalogue.ts';
export { catalogueSettings, openCatalogue } from './open.ts';
