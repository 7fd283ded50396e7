/*
 * What one source holds after each command, by the rules in their plainest form. It shares no code with the product,
 * and knows nothing of chunks, queues, leases or crashes.
 */
import { bytesOf, type Content, FUTURE, fieldsOf, leaderOf, lineOf, type Marc, type Triple } from './universe.ts';

export interface Delivery {
  readonly name: string;
  readonly content: Content;
  readonly complete: boolean;
  readonly allow: readonly ('conflicts' | 'stale' | 'deletions')[];
  readonly again: boolean;
}

type Version = Marc | readonly Triple[];
type Status = 'created' | 'updated' | 'deleted' | 'rejected' | 'identical' | 'stale' | 'superseded' | 'nothingToDelete';

interface Outcome {
  readonly status: Status;
  readonly id: string;
  /** The MARC record that it is about. */
  readonly about?: Marc;
  readonly before?: Version;
  readonly after?: Version;
  /** In an undo, the change that it is about. */
  readonly reverses?: Outcome;
}

export interface ModelJob {
  readonly delivery?: Delivery;
  readonly undoes?: ModelJob;
  readonly outcomes: readonly Outcome[];
  readonly state: 'DONE' | 'ERROR';
}

export interface Answer {
  readonly job: ModelJob;
  readonly repeat: boolean;
}

/** A MARC record under the id that it first got. */
interface Named {
  readonly id: string;
  readonly record: Marc;
  /** Its delivery has its 001 under another 003 first, and only that one may take a held record with no 003. */
  readonly comesSecond?: boolean;
  /** A deletion that came before it in its delivery. */
  readonly afterDeletion?: Marc;
}

export class Model {
  readonly held = new Map<string, Version>();
  readonly jobs: ModelJob[] = [];

  get marc(): Named[] {
    return [...this.held].flatMap(([id, record]) => (isMarc(record) ? [{ id, record }] : []));
  }

  deliver(delivery: Delivery): Answer {
    const earlier = delivery.again ? undefined : this.jobs.findLast((job) => this.#isRepeatOf(job, delivery));
    if (earlier) return { job: earlier, repeat: true };

    const { content, complete, allow } = delivery;
    const heldBefore = this.held.size;
    const outcomes = 'rdf' in content ? this.#loadRdf(content.rdf, complete) : this.#loadMarc(content.marc, allow);
    const absent = complete ? [...this.held].filter(([id, held]) => !outcomes.some(isPresence(id, held))) : [];
    const changing = this.jobs.filter((job) => changesOf(job).length > 0);
    const stopped = changing.slice(changing.findLastIndex(({ state }) => state === 'DONE') + 1);
    const before = stopped.flatMap(changesOf).reduce((size, one) => size + +!one.after - +!one.before, heldBefore);
    const most = before / (this.held.size - absent.length >= before ? 4 : 5);
    if (absent.length > Math.max(most, 0) && !allow.includes('deletions'))
      return this.#add({ delivery, outcomes, state: 'ERROR' });
    const deletions = absent.map(([id]) => this.#put(id, undefined));
    return this.#add({ delivery, outcomes: [...outcomes, ...deletions], state: 'DONE' });
  }

  undo(job: ModelJob): Answer {
    const outcomes = changesOf(job).map((change): Outcome => {
      const { id, before, after } = change;
      const held = textOf(this.held.get(id));
      if (held === textOf(before)) return { status: 'identical', id, reverses: change };
      if (held !== textOf(after) || this.#isConfirmed(change, job)) return { status: 'rejected', id, reverses: change };
      return { ...this.#put(id, before), reverses: change };
    });
    return this.#add({ undoes: job, outcomes, state: 'DONE' });
  }

  #isRepeatOf(job: ModelJob, delivery: Delivery): boolean {
    const asked = ({ content, complete, allow }: Delivery): string => [bytesOf(content), complete, allow].join();
    if (!job.delivery || asked(job.delivery) !== asked(delivery) || job.state !== 'DONE') return false;
    if (changesOf(job).some((change) => this.#isTakenBack(change))) return false;
    if (this.#after(job).every((later) => changesOf(later).length === 0)) return true;
    return !delivery.complete && this.jobs.findLast((other) => other.delivery?.name === delivery.name) === job;
  }

  #loadMarc(records: readonly Marc[], allow: Delivery['allow']): Outcome[] {
    const { standing, outcomes } = settle(records, allow);
    for (const delivered of standing) outcomes.push({ ...this.#loadOne(delivered, allow), about: delivered.record });
    return outcomes;
  }

  #loadOne(delivered: Named, allow: Delivery['allow']): Outcome {
    const { id, record } = delivered;
    const [held, second] = found(delivered, this.marc);
    if (second) return { status: 'rejected', id };
    if (!held && record.deletes) return { status: 'nothingToDelete', id };
    if (!held) return this.#put(this.held.has(id) ? idWithKind(record) : id, record);
    if (textOf({ ...record, changed: held.record.changed }) === textOf(held.record))
      return { status: 'identical', id: held.id };
    const isFreed = delivered.afterDeletion && !objection(held.record, delivered.afterDeletion, allow);
    const status = isFreed ? undefined : objection(held.record, record, allow);
    return status ? { status, id: held.id } : this.#put(held.id, record.deletes ? undefined : record);
  }

  /** Values are replaced by property and language. A complete delivery gives all of a record. */
  #loadRdf(triples: readonly Triple[], complete: boolean): Outcome[] {
    return [...new Set(triples.map(({ subject }) => subject))].map((id) => {
      const given = triples.filter(({ subject }) => subject === id);
      const held = this.held.get(id) as Triple[] | undefined;
      const stays = (old: Triple): boolean =>
        !complete && !given.some(({ property, language }) => property === old.property && language === old.language);
      const merged = [...(held ?? []).filter(stays), ...given];
      return textOf(merged) === textOf(held) ? { status: 'identical', id } : this.#put(id, merged);
    });
  }

  /** Whether a later job, as far as it has not been undone, wants the record as this change left it. */
  #isConfirmed(change: Outcome, job: ModelJob): boolean {
    const comesBack = !change.after && isMarc(change.before) && { id: change.id, record: change.before };
    const isAbout = ({ id, about }: Outcome): boolean =>
      id === change.id || (!!comesBack && !!about && couldBe(comesBack, about, agencyIn(id)));
    return this.#after(job).some((later) => {
      const takenBack = changesOf(later).filter((other) => this.#isTakenBack(other));
      const words = later.outcomes.filter((outcome) => !takenBack.includes(outcome) && isAbout(outcome));
      // An undo says nothing new. But a record must not come back beside itself under another id.
      if (later.undoes)
        return words.some(
          ({ status, id }) => status === 'created' && id !== change.id && later.undoes !== job && this.held.has(id),
        );
      if (this.#isWhollyUndone(later)) return false;
      if (later.delivery.complete && later.state === 'DONE' && takenBack.length === 0) return true;
      return words.some((word) => isChange(word) || word.status === 'identical' || word.status === 'nothingToDelete');
    });
  }

  #isTakenBack(change: Outcome): boolean {
    return this.#reversalsOf(change).some((reversal) => isChange(reversal) && !this.#isTakenBack(reversal));
  }

  #isWhollyUndone(job: ModelJob): boolean {
    const wasGone = (change: Outcome): boolean => this.#reversalsOf(change).at(-1)?.status === 'identical';
    const left = changesOf(job).filter((change) => !this.#isTakenBack(change));
    return left.length < changesOf(job).length && left.every(wasGone);
  }

  #reversalsOf(change: Outcome): Outcome[] {
    return this.jobs.flatMap(({ outcomes }) => outcomes).filter(({ reverses }) => reverses === change);
  }

  #put(id: string, after: Version | undefined): Outcome {
    const before = this.held.get(id);
    if (after) this.held.set(id, after);
    else this.held.delete(id);
    const status = after ? (before ? 'updated' : 'created') : 'deleted';
    return { status, id, before, after, about: [after, before].find(isMarc) };
  }

  #after(job: ModelJob): ModelJob[] {
    return this.jobs.slice(this.jobs.indexOf(job) + 1);
  }

  #add(job: ModelJob): Answer {
    this.jobs.push(job);
    return { job, repeat: false };
  }
}

export function changesOf({ outcomes }: ModelJob): Outcome[] {
  return outcomes.filter(isChange);
}

/** The leader's status and type with the fields, or the triples in order. */
export function textOf(version: Version | undefined): string | undefined {
  if (isMarc(version)) return [leaderOf(version).slice(5, 7), ...fieldsOf(version).flat()].join(' ');
  return version && [...new Set(version.map(lineOf))].sort().join('\n');
}

/** Of the records of a delivery that stand for one another, the later counts, unless a guard objects. */
function settle(records: readonly Marc[], allow: Delivery['allow']): { standing: Named[]; outcomes: Outcome[] } {
  let standing: Named[] = [];
  const outcomes: Outcome[] = [];
  for (const record of records) {
    const id = idOf(record);
    const [earlier, second] = found({ id, record }, standing);
    const deletion = earlier?.record.deletes && !record.deletes ? earlier.record : undefined;
    const stopped = earlier && objection(earlier.record, record, allow);
    const isFree = deletion && (stopped === 'rejected' || !deletion.title);
    const status = second ? 'rejected' : isFree ? undefined : stopped;
    const afterDeletion = earlier?.afterDeletion ?? deletion;
    const comesSecond = standing.some((other) => couldBe(other, record, undefined));
    if (status) outcomes.push({ status, id, about: record });
    else
      standing = [
        ...standing.filter((other) => other !== earlier),
        { id, comesSecond, ...earlier, record, afterDeletion },
      ];
    if (!status && earlier) outcomes.push({ status: 'superseded', id: earlier.id });
  }
  return { standing, outcomes };
}

/** Where several match, an exact id wins. */
function found(delivered: Named, among: readonly Named[]): Named[] {
  const matches = among.filter(
    (other) => couldBe(delivered, other.record, agencyOf(other)) && (agencyOf(other) || !delivered.comesSecond),
  );
  const exact = matches.filter(({ id }) => id === idOf({ ...delivered.record, agency: agencyOf(delivered) }));
  return exact.length > 0 ? exact : matches;
}

/** Kind and 001 are the same, and 003 tells two records apart only where both have one. */
function couldBe(one: Named, { kind, number }: Marc, agency: string | undefined): boolean {
  const own = agencyOf(one);
  return one.record.kind === kind && one.record.number === number && (!own || !agency || own === agency);
}

/** A record that comes without its 003 is still known by the one in its id. */
function agencyOf({ id, record }: Named): string | undefined {
  return record.agency ?? agencyIn(id);
}

function agencyIn(id: string): string | undefined {
  return /([A-Z]+)\)/.exec(id)?.[1];
}

function idOf(record: Marc): string {
  if (record.kind !== 'bibliographic') return idWithKind(record);
  return record.agency ? `(${record.agency})${record.number}` : record.number;
}

function idWithKind({ kind, agency, number }: Marc): string {
  return `(${agency ? `${kind} ${agency}` : kind})${number}`;
}

function objection(earlier: Marc, later: Marc, allow: Delivery['allow']): 'rejected' | 'stale' | undefined {
  if (!allow.includes('conflicts') && isConflict(earlier, later)) return 'rejected';
  const isStale = earlier.changed && later.changed && earlier.changed !== FUTURE && later.changed < earlier.changed;
  return isStale && !allow.includes('stale') ? 'stale' : undefined;
}

function isConflict(earlier: Marc, later: Marc): boolean {
  if (earlier.title && !later.title && !later.deletes) return true;
  if (earlier.lccn && later.lccn) return earlier.lccn !== later.lccn && !(later.title && later.title === earlier.title);
  return !!earlier.title && !!later.title && earlier.title !== later.title;
}

/** A rejected record may have the wrong kind or 003 too, so it keeps every held record with its 001. */
function isPresence(id: string, held: Version): (outcome: Outcome) => boolean {
  return (outcome) =>
    outcome.id === id || (outcome.status === 'rejected' && isMarc(held) && outcome.about?.number === held.number);
}

function isChange({ status }: Outcome): boolean {
  return status === 'created' || status === 'updated' || status === 'deleted';
}

function isMarc(version: Version | undefined): version is Marc {
  return version !== undefined && 'number' in version;
}
