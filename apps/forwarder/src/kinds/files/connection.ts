/*
 * A set appears whole and once, whenever the process dies. Loaders take files away, so the folder cannot tell what has
 * been sent: one note in the job store does, and writing it is what makes each step count.
 *
 *   1. Each batch is written to the folder as hidden pieces, and noted.
 *   2. When the send ends, the pieces are joined into the set's files, still hidden, and their names are noted.
 *   3. The files are renamed, and the set's list last. A hidden name that is gone has been renamed before a crash.
 *   4. The set is noted as sent, and its hidden files are removed.
 *
 * No hidden name is used twice, and only the holder of the lease can write the note. So a process that wakes from a
 * freeze leaves at most a hidden file, which goes with the next set.
 */
import { createHash, type Hash } from 'node:crypto';
import { type Answer, type Batch, type Connection, type Context, DestinationFault, type Doubt } from '../../kind.ts';
import {
  type FileSet,
  type Layout,
  listName,
  newHiddenName,
  type PlannedFile,
  placeIn,
  setNumberIn,
} from './file-set.ts';
import type { Folder } from './folder.ts';
import { FORMATS, renderDeletion } from './formats.ts';

interface Progress {
  /** The number of the last set that has appeared. */
  readonly sent: number;
  readonly open?: FileSet | undefined;
  /** Only the last batch can be in doubt, so only that is kept. `files` says which file has each id. */
  readonly lastBatch?: { readonly token: string; readonly files: readonly [id: string, file: string][] } | undefined;
}

/** Keeps the note small. A send that needs more goes on with the next set. */
const MOST_PIECES = 5000;

export class FilesConnection implements Connection {
  readonly #folder: Folder;
  readonly #layout: Layout;
  readonly #context: Context;
  readonly #name: string;
  #hasSent = false;

  constructor(folder: Folder, layout: Layout, context: Context) {
    this.#folder = folder;
    this.#layout = layout;
    this.#context = context;
    this.#name = context.name;
  }

  async send({ token, changes }: Batch): Promise<Answer[]> {
    const { sent, open } = await this.#progressForNextBatch();
    const set = structuredClone(open) ?? {
      number: await this.#nextNumber(sent),
      format: this.#layout.format,
      files: [],
    };
    const bodies = new Map<PlannedFile, string[]>();
    const files: [string, string][] = [];
    const answers = changes.map((change): Answer => {
      const rendered = change.action === 'delete' ? renderDeletion(change, set.format) : change;
      if (!('body' in rendered)) return { status: 'rejected', reason: rendered.reason };
      const file = placeIn(set, change, this.#name, this.#layout.split);
      if (!bodies.get(file)?.push(rendered.body)) bodies.set(file, [rendered.body]);
      files.push([change.id, file.name]);
      return { status: 'stored', remoteId: file.name };
    });

    for (const [file, texts] of bodies) {
      const [name, bytes] = [newHiddenName(this.#name, set.number), Buffer.from(texts.join(''))];
      await this.#folder.write(name, [bytes]);
      file.pieces.push({ name, bytes: bytes.length });
    }
    if (files.length > 0) await this.#saveProgress({ sent, open: set, lastBatch: { token, files } });
    return answers;
  }

  async settle(doubts: readonly Doubt[]): Promise<(Answer | undefined)[]> {
    const { lastBatch } = await this.#progress();
    const files = new Map(lastBatch?.files);
    return doubts.map(({ id, token }) => {
      const remoteId = token === lastBatch?.token ? files.get(id) : undefined;
      return remoteId === undefined ? undefined : { status: 'stored', remoteId };
    });
  }

  async finish(): Promise<void> {
    const progress = await this.#progress();
    const { open } = progress;
    if (open) {
      const hidden = await this.#hiddenFilesOf(open);
      const renames = open.renames ?? (await this.#joinPieces(open));
      if (!open.renames) await this.#saveProgress({ ...progress, open: { ...open, renames } });
      await this.#renameToFinalNames(open.renames ? renames.filter(([from]) => hidden.has(from)) : renames);
      await this.#saveProgress({ ...progress, sent: open.number, open: undefined });
    }
    await this.#removeHiddenFiles(open?.number ?? progress.sent);
  }

  async close(): Promise<void> {
    this.#folder.close();
  }

  /** A set that an earlier send left open is ended first, since no record may be in one set twice. */
  async #progressForNextBatch(): Promise<Progress> {
    const progress = await this.#progress();
    const pieces = progress.open?.files.reduce((sum, file) => sum + file.pieces.length, 0) ?? 0;
    const mustEnd = progress.open && (!this.#hasSent || pieces >= MOST_PIECES);
    this.#hasSent = true;
    if (!mustEnd) return progress;
    await this.finish();
    return this.#progress();
  }

  /** The folder knows of later sets than the note where the job store is new, or restored from a backup. */
  async #nextNumber(sent: number): Promise<number> {
    const names = [...(await this.#folder.list(`${this.#name}-`)).keys()];
    return names.reduce((highest, name) => Math.max(highest, setNumberIn(name, this.#name)), sent) + 1;
  }

  /** Throws if a piece is gone. That also shows when the folder is only the empty mount point of a share. */
  async #hiddenFilesOf({ number, files }: FileSet): Promise<Map<string, number>> {
    const hidden = await this.#folder.list(`.${this.#name}-`);
    const lost = files.flatMap(({ pieces }) => pieces).find(({ name, bytes }) => hidden.get(name) !== bytes);
    if (!lost) return hidden;
    throw new DestinationFault(
      `set ${number} cannot be finished, since its hidden file ${lost.name} is gone from the folder or was changed. ` +
        'Put it back, or name another folder to send all records again',
    );
  }

  async #joinPieces({ number, format, files }: FileSet): Promise<[string, string][]> {
    const renames: [string, string][] = [];
    const write = async (name: string, content: AsyncIterable<Uint8Array> | Uint8Array[]): Promise<void> => {
      const hidden = newHiddenName(this.#name, number);
      await this.#folder.write(hidden, content);
      renames.push([hidden, name]);
    };
    const listed: object[] = [];
    for (const { pieces, ...file } of files) {
      const hash = createHash('sha256');
      await write(file.name, hashed(this.#contentOf(pieces, FORMATS[format]), hash));
      listed.push({ ...file, sha256: hash.digest('hex') });
    }
    const list = JSON.stringify({ set: number, files: listed }, undefined, 2);
    await write(listName(this.#name, number), [Buffer.from(`${list}\n`)]);
    return renames;
  }

  async *#contentOf(
    pieces: PlannedFile['pieces'],
    { opening, closing }: typeof FORMATS.marcxml,
  ): AsyncIterable<Uint8Array> {
    yield Buffer.from(opening);
    for (const { name } of pieces) {
      this.#context.signal.throwIfAborted();
      yield* this.#folder.read(name);
    }
    yield Buffer.from(closing);
  }

  async #renameToFinalNames(renames: readonly (readonly [string, string])[]): Promise<void> {
    const there = await this.#folder.list(`${this.#name}-`);
    const [, taken] = renames.find(([, to]) => there.has(to)) ?? [];
    if (taken) throw new DestinationFault(`the folder has another file named ${taken}: move it away`);
    for (const [from, to] of renames) await this.#folder.rename(from, to);
  }

  async #removeHiddenFiles(lastSet: number): Promise<void> {
    for (const name of (await this.#folder.list(`.${this.#name}-`)).keys()) {
      const number = setNumberIn(name, this.#name);
      if (number > 0 && number <= lastSet) await this.#folder.remove(name);
    }
  }

  async #progress(): Promise<Progress> {
    return (await this.#context.notes.get<Progress>('sets')) ?? { sent: 0 };
  }

  #saveProgress(progress: Progress): Promise<void> {
    return this.#context.notes.set({ sets: progress });
  }
}

async function* hashed(content: AsyncIterable<Uint8Array>, hash: Hash): AsyncIterable<Uint8Array> {
  for await (const bytes of content) {
    hash.update(bytes);
    yield bytes;
  }
}
