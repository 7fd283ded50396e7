import type { SaxesTagNS } from 'saxes';
import type { Parsed } from '../../reading/parsed.ts';

/** The `record` elements of OAI-PMH and SRU. One with no RDF in it stands for a record too, which must not vanish. */
export class EnvelopeRecords {
  readonly unreadable: Parsed[] = [];
  #number = 0;
  #depth = 0;
  #record = { line: 0, identifier: '', isDeleted: false, hasRdf: false };
  #inIdentifier = false;

  /** Why the RDF at this point must not be loaded. */
  get flaw(): string | undefined {
    if (this.#depth === 0 || !this.#record.isDeleted) return undefined;
    return `OAI-PMH reports ${this.#name} as deleted: to delete it here, deliver its subject with --operation DELETE`;
  }

  open({ local, attributes }: SaxesTagNS, line: number): void {
    if (local === 'record' && this.#depth++ === 0) {
      this.#number += 1;
      this.#record = { line, identifier: '', isDeleted: false, hasRdf: false };
    }
    if (local === 'header') this.#record.isDeleted ||= attributes.status?.value === 'deleted';
    this.#inIdentifier = local === 'identifier' && this.#record.identifier === '';
  }

  text(text: string): void {
    if (this.#inIdentifier) this.#record.identifier = text.trim().slice(0, 200);
  }

  foundRdf(): void {
    this.#record.hasRdf = true;
  }

  close({ local }: SaxesTagNS): void {
    this.#inIdentifier = false;
    if (local !== 'record') return;
    if (this.#depth === 1 && !this.#record.hasRdf) {
      const reason = this.flaw ?? `${this.#name} holds no RDF`;
      this.unreadable.push({ kind: 'unreadable', reason, place: { number: this.#number, line: this.#record.line } });
    }
    this.#depth -= 1;
  }

  get #name(): string {
    return this.#record.identifier === '' ? 'this record' : JSON.stringify(this.#record.identifier);
  }
}
