import { EVERYTHING, type Scope } from '@accession/publishing';

/** A file whose scope is missing or damaged may hold anything. */
export function storedScope(value: unknown): Scope {
  const { sources, except, hide } = (value ?? {}) as Record<string, unknown>;
  const isWhole = (sources === 'all' || isWords(sources)) && isWords(except) && isWords(hide);
  return isWhole ? { sources, except, hide } : EVERYTHING;
}

/** Gives an empty object for anything but a JSON object. */
export function objectIn(text: string): Record<string, unknown> {
  try {
    return { ...JSON.parse(text) };
  } catch {
    return {};
  }
}

function isWords(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((word) => typeof word === 'string');
}
