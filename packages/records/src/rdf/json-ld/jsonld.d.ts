// The package has no types, and the published ones describe a release of years ago.
declare module 'jsonld' {
  interface ExpandOptions {
    readonly base: null;
    documentLoader(url: string): Promise<{ documentUrl: string; document: unknown }>;
    /** Added by patches/jsonld@9.0.0.patch. */
    onIri(given: string, expanded: string): void;
    eventHandler(call: { event: { code: string; details: { property: string; expandedProperty: unknown } } }): void;
  }
  const jsonld: { expand(input: object, options: ExpandOptions): Promise<unknown[]> };
  export default jsonld;
}
