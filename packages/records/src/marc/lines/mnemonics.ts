import type { Raw } from '../frame.ts';
import type { Marc8 } from '../marc8/decode.ts';

/** Names for consecutive MARC-8 codes; "-" where there is none. */
function named(first: number, names: string): [string, Raw][] {
  return names.split(' ').flatMap((name, index) => (name === '-' ? [] : [[name, String.fromCharCode(first + index)]]));
}

/** For the characters that the format itself uses. */
const RESERVED = new Map(Object.entries({ dollar: '$', curren: '$', bsol: '\\', lcub: '{', rcub: '}' }));

const DIACRITICS = new Map([
  ...named(0xe0, 'hooka grave acute circ tilde macr breve dot uml caron ring llig rlig rcommaa dblac candra'),
  ...named(0xf0, 'cedil ogon dotb dbldotb ringb dblunder under commab rcedil breveb ldbltil rdbltil - - commaa'),
]);

const CODES = new Map([
  ...DIACRITICS,
  ...named(0x1b, 'esc'),
  ...named(0x8d, 'joiner nonjoin'),
  ...named(0xa1, 'Lstrok Ostrok Dstrok THORN AElig OElig softsign middot flat reg plusmn Ohorn Uhorn mlrhring'),
  ...named(0xb0, 'mllhring lstrok ostrok dstrok thorn aelig oelig hardsign inodot pound eth - ohorn uhorn'),
  ...named(0xc0, 'deg scriptl phono copy sharp iquest iexcl szlig euro'),
  ...named(0xa2, 'Oslash'),
  ...named(0xb2, 'oslash'),
]);

const MNEMONIC = /\{([A-Za-z\d+]{2,10})\}/g;

/**
 * MarcEdit writes what is not ASCII in a MARC-8 record as names in braces, with a diacritic before its letter.
 * Braces that hold no known name are text.
 */
export function withoutMnemonics(text: string, tag: string, marc8: Marc8, saysMarc8: boolean): string {
  if (!/[{&\x1b]/.test(text)) return text;
  let isMarc8 = saysMarc8 && /&#x|\x1b/.test(text);
  // The rest goes through the decoder as references, so that it can take a diacritic too.
  const raw = text.replace(/[^\0-\x7f]/gu, reference).replace(MNEMONIC, (whole, name: string) => {
    const codes = codesFor(name, saysMarc8);
    isMarc8 ||= codes !== undefined;
    return codes ?? RESERVED.get(name) ?? whole;
  });
  return isMarc8 ? marc8.decode(raw, tag) : text.replace(MNEMONIC, (whole, name) => RESERVED.get(name) ?? whole);
}

function codesFor(name: string, saysMarc8: boolean): Raw | undefined {
  // As in {eacute}: a letter with its diacritic.
  const diacritic = /^[A-Za-z]/.test(name) ? DIACRITICS.get(name.slice(1)) : undefined;
  const code =
    saysMarc8 && /^(?:[89A-F][\dA-F]|1B)$/.test(name) ? String.fromCharCode(Number.parseInt(name, 16)) : undefined;
  const unicode = /^U\+[\dA-Fa-f]{4,6}$/.test(name) ? `&#x${name.slice(2)};` : undefined;
  return CODES.get(name) ?? (diacritic && diacritic + name.charAt(0)) ?? code ?? unicode;
}

function reference(character: string): Raw {
  return `&#x${character.codePointAt(0)?.toString(16).padStart(4, '0')};`;
}
