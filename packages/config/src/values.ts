/** A kind of value: how to read it from text, and what to tell someone who got it wrong. */
export interface Value<T> {
  /** Completes "expected …". */
  readonly expected: string;
  /** Gives `undefined` for text that is no such value. */
  readonly parse: (text: string) => T | undefined;
}

/** A kind of value that only one setting has. `parse` may also refuse the text by throwing. */
export function parsed<T>(expected: string, parse: (text: string) => T | undefined): Value<T> {
  return {
    expected,
    parse: (text) => {
      try {
        return parse(text);
      } catch {
        return undefined;
      }
    },
  };
}

export const text: Value<string> = parsed('some text', (value) => value);

export const list: Value<string[]> = parsed('a list with commas between', (value) =>
  value
    .split(',')
    .map((item) => item.trim())
    .filter((item) => item !== ''),
);

const ANSWERS = new Map([
  ...['true', 'yes', 'on', '1'].map((word) => [word, true] as const),
  ...['false', 'no', 'off', '0'].map((word) => [word, false] as const),
]);

export const yesOrNo: Value<boolean> = parsed('true or false', (value) => ANSWERS.get(value.trim().toLowerCase()));

/** The default maximum is the longest wait that a timer can hold. */
export function integer(min: number, max = 2 ** 31 - 1): Value<number> {
  return parsed(`a whole number from ${min} to ${max}`, (value) => {
    const number = Number(value);
    return /^\s*\d+\s*$/.test(value) && number >= min && number <= max ? number : undefined;
  });
}

/** One of the given words, in any letter case. */
export function oneOf<const Word extends string>(words: readonly Word[]): Value<Word> {
  return parsed(`one of ${words.join(', ')}`, (value) =>
    words.find((word) => word.toLowerCase() === value.trim().toLowerCase()),
  );
}

export function url(...protocols: string[]): Value<string> {
  return parsed(`a URL that begins with ${protocols.map((protocol) => `${protocol}://`).join(' or ')}`, (value) => {
    const { protocol, hostname } = new URL(value);
    return hostname !== '' && protocols.includes(protocol.slice(0, -1)) ? value.trim() : undefined;
  });
}

const UNITS = ['B', 'KiB', 'MiB', 'GiB', 'TiB'];

export const byteSize: Value<number> = parsed('a size in bytes, or with KiB, MiB, GiB or TiB', (value) => {
  const [, digits, unit = 'B'] = /^\s*(\d+(?:\.\d+)?)\s*(B|[KMGT]iB)?\s*$/.exec(value) ?? [];
  return Math.floor(Number(digits) * 1024 ** UNITS.indexOf(unit)) || undefined;
});

/** Writes a size as `byteSize` reads it, to one decimal. */
export function formatBytes(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), UNITS.length - 1);
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${UNITS[power]}`;
}
