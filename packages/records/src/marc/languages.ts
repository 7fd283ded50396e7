/** MARC's withdrawn codes, which older records still have. */
const WITHDRAWN =
  'cam:km esp:eo eth:gez far:fo fri:fy gae:gd gag:gl gal:om gua:gn int:ia iri:ga kus:kos lan:oc lap:smi max:gv ' +
  'mla:mg sao:sm sho:sn snh:si sso:st swz:ss tag:tl taj:tg tar:tt tru:chk tsw:tn';
/** `Intl` gives a related language for these. */
const EXACT = 'bih:bh fat:fat tgl:tl twi:tw';

const pairs = (text: string): [string, string][] => text.split(' ').map((pair) => [pair.slice(0, 3), pair.slice(4)]);
const withdrawn = new Map(pairs(WITHDRAWN));
const known = new Map(pairs(EXACT));

/** Older records run several codes together, as in "engfre". */
export function languageCodes(text: string): string[] {
  return /^(?:[a-z]{3})+$/i.test(text) ? (text.toLowerCase().match(/.../g) ?? []) : [];
}

/** The BCP 47 tag for one of MARC's codes. */
export function tagOfMarcCode(code: string): string {
  return withdrawn.get(code) ?? tagOfIsoCode(code);
}

/** The BCP 47 tag for a code of ISO 639: that of two letters, where the language has one. */
export function tagOfIsoCode(code: string): string {
  if (!/^[a-z]{3}$/.test(code)) return code;
  let tag = known.get(code);
  if (tag === undefined) {
    const [short = code] = Intl.getCanonicalLocales(code);
    tag = short.length === 2 ? short : code;
    known.set(code, tag);
  }
  return tag;
}
