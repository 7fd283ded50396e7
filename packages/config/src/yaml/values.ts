/* The kinds of value that several configuration files have. Each arrives as text. */
import { z } from 'zod';

const MS_IN = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

/** Gives a key what its JSON Schema and a refusal show. The example is made of maps, lists and texts. */
export function about<Type extends z.ZodType>(type: Type, description: string, example: unknown): Type {
  return type.meta({ description, examples: [example] });
}

export const someText = z.string('expected some text').trim().min(1, 'expected some text');

export const trueOrFalse = z.stringbool({
  truthy: ['true', 'yes'],
  falsy: ['false', 'no'],
  error: 'expected true or false',
});

export function wholeNumber(least: number, most: number): z.ZodType<number> {
  const expected = `expected a whole number from ${least} to ${most}`;
  return z
    .string(expected)
    .regex(/^\d+$/, expected)
    .transform(Number)
    .refine((number) => number >= least && number <= most, expected);
}

const EXPECTED_DURATION = 'expected a number and then s, m, h, d or w';

/** In milliseconds. */
export const duration = z
  .string(EXPECTED_DURATION)
  .regex(/^[1-9]\d{0,5} ?[smhdw]$/, EXPECTED_DURATION)
  .transform((text) => Number.parseInt(text, 10) * MS_IN[text.at(-1) as keyof typeof MS_IN]);

/** A list that is left out, or whose items are all commented out, is empty. */
export function listOf<Item extends z.ZodType>(item: Item, most = 1000): z.ZodType<z.output<Item>[]> {
  const list = z.array(item, 'expected a list, with a hyphen before each item').max(most, `expected at most ${most}`);
  return z.preprocess((value) => value || [], list).default([]);
}

/** One value stands for a list of one. */
export function oneOrMore<Value>(item: z.ZodType<Value, string>): z.ZodType<Value[]> {
  const expected = 'expected a value, or a list of values in brackets';
  return z
    .union([z.string(), z.array(z.string()).min(1, expected)], expected)
    .transform((value) => [value].flat())
    .pipe(z.array(item));
}

/** How a file names a secret without holding it: see `readSecret`. */
export const secretKeys = {
  passwordFile: about(someText.optional(), 'A file that holds the password, below config/.', 'secrets/vendor'),
  passwordEnv: about(someText.optional(), 'An environment variable that holds the password.', 'VENDOR_PASSWORD'),
};
