import { TextDecoder } from 'node:util';
import type { ReadOptions } from '../reading/parsed.ts';
import type { Raw } from './frame.ts';
import { loadMarc8 } from './marc8/decode.ts';
import { BadRecord } from './record-builder.ts';

/** The two that only libraries use, in which a diacritic stands before its letter. */
export type LibraryEncoding = 'marc-8' | 'iso5426';

/** Throws `BadRecord`, with a reason that begins with `where`. */
export type Decode = (raw: Raw, where: string, onRepair?: (what: string) => void) => string;

export const NAME_THE_ENCODING = 'name its encoding with --encoding, such as marc-8, iso5426, latin1 or windows-1251';

/** The usual name of an encoding that can be read, however it is spelt. */
export function encodingNamed(name: string): string | undefined {
  const bare = name.toLowerCase().replace(/[\s_-]/g, '');
  if (bare === 'marc8') return 'marc-8';
  if (bare === 'iso5426') return 'iso5426';
  return knownToNode(name) ?? knownToNode(bare);
}

export function givenEncoding({ encoding }: ReadOptions): string | undefined {
  const known = encoding === undefined ? undefined : encodingNamed(encoding);
  if (known === undefined && encoding !== undefined) throw new Error(`the encoding "${encoding}" is not known`);
  return known;
}

function knownToNode(label: string): string | undefined {
  try {
    return new TextDecoder(label).encoding;
  } catch {
    return undefined;
  }
}

export async function loadDecoder(encoding: string): Promise<Decode> {
  if (encoding === 'marc-8' || encoding === 'iso5426') {
    const marc8 = await loadMarc8();
    return (raw, where, onRepair) => marc8.decode(raw, where, onRepair, encoding);
  }
  // An entry in UTF-16 has become UTF-8 before its records are found.
  const decoder = new TextDecoder(encoding.startsWith('utf-16') ? 'utf-8' : encoding, { fatal: true });
  return (raw, where) => {
    try {
      // Unless it streams, Node 20 reads the quotation marks of Windows-1252 as control characters.
      return decoder.decode(Buffer.from(raw, 'latin1'), { stream: true }) + decoder.decode();
    } catch {
      throw new BadRecord(`${where} has bytes that stand for no character`);
    }
  };
}
