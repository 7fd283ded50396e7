import type { SaxesTagNS } from 'saxes';
import type { Parsed } from '../../reading/parsed.ts';
import type { Triple } from '../triple.ts';
import { MainSubject } from './main-subject.ts';

/** The `record` elements of OAI-PMH and SRU. An element with no RDF in it is still a record, and needs an outcome. */
export class EnvelopeRecords {
  readonly withoutTriples: Parsed[] = [];
  #number = 0;
  #depth = 0;
  #record = newRecord(0);
  #inHeader = false;
  #inIdentifier = false;

  /** A header that says "deleted" outweighs any RDF that still comes with it. */
  get isDeleted(): boolean {
    return this.#depth > 0 && this.#record.isDeleted;
  }

  open({ local, attributes }: SaxesTagNS, line: number): void {
    if (local === 'record' && this.#depth++ === 0) {
      this.#number += 1;
      this.#record = newRecord(line);
    }
    if (local === 'header' && this.#depth === 1) {
      this.#inHeader = true;
      this.#record.isDeleted ||= attributes.status?.value === 'deleted';
    }
    this.#inIdentifier = this.#inHeader && local === 'identifier' && this.#record.identifier === '';
  }

  text(text: string): void {
    if (this.#inIdentifier) this.#record.identifier += text;
  }

  foundRdf(): void {
    this.#record.hasRdf = true;
  }

  /** Takes a triple of a named subject at the top. It may hold that back, and may give an earlier triple in its place. */
  holdOrRelease(triple: Triple): Triple | undefined {
    return this.#depth > 0 ? this.#record.mainSubject.holdOrRelease(triple) : triple;
  }

  /** At a record's end, gives the triple that was held back, with the record's identifier. */
  close({ local }: SaxesTagNS): Triple | undefined {
    this.#inIdentifier = false;
    if (local === 'header') this.#inHeader = false;
    if (local !== 'record' || --this.#depth > 0) return undefined;
    if (this.#record.isDeleted || !this.#record.hasRdf) this.withoutTriples.push(this.#outcome());
    const [{ carrier }, oaiId] = [this.#record.mainSubject, this.#record.identifier.trim()];
    return carrier && oaiId ? { ...carrier, oaiId, oaiNumber: this.#number } : carrier;
  }

  #outcome(): Parsed {
    const { line, identifier, isDeleted } = this.#record;
    const place = { number: this.#number, line };
    const oaiId = identifier.trim();
    if (isDeleted && oaiId !== '') return { kind: 'deletion', oaiId, place };
    const name = oaiId === '' ? 'this record' : JSON.stringify(oaiId.slice(0, 200));
    const reason = isDeleted ? 'its OAI-PMH header says "deleted", but has no identifier' : `${name} holds no RDF`;
    return { kind: 'unreadable', reason, place };
  }
}

function newRecord(line: number) {
  return { line, identifier: '', isDeleted: false, hasRdf: false, mainSubject: new MainSubject() };
}
