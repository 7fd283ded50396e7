/*
 * Updates that take effect only while a condition holds, which the store checks within the same request.
 *
 * The standard way is a template: INSERT { triples } WHERE { condition }. Virtuoso takes several times as long over
 * that as over INSERT DATA, and treats literals differently: it refuses every xsd:time, and cannot delete an
 * rdf:XMLLiteral that INSERT DATA stored. But it ends a request at a division by zero, where the standard goes on.
 * So there a request begins with a gate, which divides by the number of the condition's solutions, and the plain
 * operations follow.
 */
import { RequestRefused } from '../sparql/store.ts';
import type { SparqlEndpoint } from './sparql-endpoint.ts';

export interface Operation {
  readonly verb: 'INSERT' | 'DELETE';
  readonly quads: string;
  /** The pattern that binds the variables in `quads`, if there are any. */
  readonly where?: string;
}

/** Sends the operations as one request. */
export type Update = (...operations: Operation[]) => Promise<void>;

const NOTHING = '<urn:accession:store:nothing>';
const DIVISION_BY_ZERO = /answered 500: Virtuoso 22012 /;

export class Updates {
  readonly #endpoint: SparqlEndpoint;
  readonly #graph: string;
  #hasGates: boolean | undefined;

  /** `graph` is one that the account may write. */
  constructor(endpoint: SparqlEndpoint, graph: string) {
    this.#endpoint = endpoint;
    this.#graph = graph;
  }

  readonly always: Update = (...operations) => this.#endpoint.update(operations.map(textOf).join(' ;\n'));

  /** Where the condition fails, the store either refuses the request or does nothing. */
  async onlyWhile(condition: string): Promise<Update> {
    if (await this.#stopsAtGates()) return (...operations) => this.always(this.#gate(condition), ...operations);
    return (...operations) => this.always(...operations.map((operation) => conditional(operation, condition)));
  }

  /** Sends a gate whose condition is false. A refusal other than Virtuoso's proves nothing, so the next write tries again. */
  async #stopsAtGates(): Promise<boolean> {
    if (this.#hasGates !== undefined) return this.#hasGates;
    try {
      await this.always(this.#gate(`GRAPH <${this.#graph}> { <${this.#graph}> ${NOTHING} ?nothing }`));
      this.#hasGates = false;
    } catch (error) {
      if (!(error instanceof RequestRefused)) throw error;
      if (DIVISION_BY_ZERO.test(error.message)) this.#hasGates = true;
    }
    return this.#hasGates ?? false;
  }

  #gate(condition: string): Operation {
    return {
      verb: 'DELETE',
      quads: `GRAPH <${this.#graph}> { <${this.#graph}> ${NOTHING} ?gate }`,
      where: `${counted(condition)} BIND(1 / ?solutions AS ?gate)`,
    };
  }
}

/** Adds the condition to the operation's WHERE. This is the standard way, which every store takes. */
export function conditional(operation: Operation, condition: string): Operation {
  return { ...operation, where: `${condition}\n${operation.where ?? ''}` };
}

/** The condition that nothing matches. Virtuoso takes FILTER NOT EXISTS for true where no other pattern stands beside it. */
export function absent(pattern: string): string {
  return `${counted(pattern)} FILTER(?solutions = 0)`;
}

function counted(pattern: string): string {
  return `{ SELECT (COUNT(*) AS ?solutions) WHERE { ${pattern} } }`;
}

function textOf({ verb, quads, where }: Operation): string {
  return where === undefined ? `${verb} DATA { ${quads} }` : `${verb} { ${quads} } WHERE { ${where} }`;
}
