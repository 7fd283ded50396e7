/* The lexical spaces of XML Schema 1.1, part 2, for the datatypes that catalogues use. Any other datatype passes. */
import { XSD } from './triple.ts';

const YEAR = String.raw`-?(?:[1-9]\d{3,}|0\d{3})`;
const MONTH = '(?:0[1-9]|1[0-2])';
const DAY = String.raw`(?:0[1-9]|[12]\d|3[01])`;
const TIME = String.raw`(?:(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?|24:00:00(?:\.0+)?)`;
const ZONE = String.raw`(?:Z|[+-](?:(?:0\d|1[0-3]):[0-5]\d|14:00))`;
const DECIMAL = String.raw`[+-]?(?:\d+(?:\.\d*)?|\.\d+)`;
const FLOAT = String.raw`${DECIMAL}(?:[eE][+-]?\d+)?|[+-]?INF|NaN`;
const HOURS = String.raw`(?:T(?=\d)(?:\d+H)?(?:\d+M)?(?:\d+(?:\.\d+)?S)?)?`;

type Datatype = readonly [allows: (text: string) => boolean, example: string];

function matching(pattern: string, example: string): Datatype {
  const whole = new RegExp(`^(?:${pattern})$`);
  return [(text) => whole.test(text), example];
}

function dated(rest: string, example: string): Datatype {
  const [matches] = matching(`${YEAR}-${MONTH}-${DAY}${rest}`, example);
  return [(text) => matches(text) && isInCalendar(text), example];
}

function isInCalendar(text: string): boolean {
  const at = text.indexOf('-', 1);
  const [month, day] = [Number(text.slice(at + 1, at + 3)), Number(text.slice(at + 4, at + 6))];
  // The calendar repeats every 400 years.
  return day < 29 || new Date(Date.UTC(2000 + (Number(text.slice(at - 4, at)) % 400), month, 0)).getUTCDate() >= day;
}

function integer(least: bigint | undefined, most: bigint | undefined, example = '12'): Datatype {
  const isInRange = (text: string): boolean => {
    if (least === undefined && most === undefined) return true;
    // Every bound has at most 20 digits, and a longer number would take long to convert.
    const number = BigInt(text.replace(/^([+-]?)0*(\d{1,21})\d*$/, '$1$2'));
    return number >= (least ?? number) && number <= (most ?? number);
  };
  return [(text) => /^[+-]?\d+$/.test(text) && isInRange(text), example];
}

const signed = (bits: bigint): Datatype => integer(-(2n ** (bits - 1n)), 2n ** (bits - 1n) - 1n);
const unsigned = (bits: bigint): Datatype => integer(0n, 2n ** bits - 1n);

const DATATYPES = new Map(
  Object.entries({
    date: dated(`${ZONE}?`, '2024-02-29'),
    dateTime: dated(`T${TIME}${ZONE}?`, '2024-02-29T13:00:00'),
    dateTimeStamp: dated(`T${TIME}${ZONE}`, '2024-02-29T13:00:00Z'),
    time: matching(`${TIME}${ZONE}?`, '13:00:00'),
    gYear: matching(`${YEAR}${ZONE}?`, '2024'),
    gYearMonth: matching(`${YEAR}-${MONTH}${ZONE}?`, '2024-02'),
    gMonth: matching(`--${MONTH}${ZONE}?`, '--02'),
    gMonthDay: matching(`--(?!02-3|(?:0[469]|11)-31)${MONTH}-${DAY}${ZONE}?`, '--02-29'),
    gDay: matching(`---${DAY}${ZONE}?`, '---29'),
    duration: matching(String.raw`-?P(?=.)(?:\d+Y)?(?:\d+M)?(?:\d+D)?${HOURS}`, 'PT1H30M'),
    dayTimeDuration: matching(String.raw`-?P(?=.)(?:\d+D)?${HOURS}`, 'PT1H30M'),
    yearMonthDuration: matching(String.raw`-?P(?=.)(?:\d+Y)?(?:\d+M)?`, 'P1Y6M'),
    boolean: matching('true|false|1|0', 'true'),
    decimal: matching(DECIMAL, '12.5'),
    float: matching(FLOAT, '12.5'),
    double: matching(FLOAT, '12.5'),
    integer: integer(undefined, undefined),
    nonNegativeInteger: integer(0n, undefined),
    positiveInteger: integer(1n, undefined),
    nonPositiveInteger: integer(undefined, 0n, '-12'),
    negativeInteger: integer(undefined, -1n, '-12'),
    long: signed(64n),
    int: signed(32n),
    short: signed(16n),
    byte: signed(8n),
    unsignedLong: unsigned(64n),
    unsignedInt: unsigned(32n),
    unsignedShort: unsigned(16n),
    unsignedByte: unsigned(8n),
    language: matching(String.raw`(?=.{1,200}$)[a-zA-Z]{1,8}(?:-[a-zA-Z\d]{1,8})*`, 'en-GB'),
    hexBinary: [(text) => text.length % 2 === 0 && !/[^\da-f]/i.test(text), '0FB7'] satisfies Datatype,
  }).map(([name, datatype]) => [XSD + name, datatype]),
);

/** If the datatype forbids the text, what it expects instead. */
export function whatDatatypeExpects(datatype: string, text: string): string | undefined {
  const known = DATATYPES.get(datatype);
  return known && !known[0](text) ? `xsd:${datatype.slice(XSD.length)}: expected one like "${known[1]}"` : undefined;
}
