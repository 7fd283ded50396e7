import type { Raw } from '../frame.ts';
import type { Marc8 } from '../marc8/decode.ts';
import type { RecordBuilder } from '../record-builder.ts';

/** Names for consecutive MARC-8 codes; "-" where there is none. */
function named(first: number, names: string): [string, Raw][] {
  return names.split(' ').flatMap((name, index) => (name === '-' ? [] : [[name, String.fromCharCode(first + index)]]));
}

/** Pairs of a name and its character. */
function paired(text: string): [string, string][] {
  return text.split(' ').map((pair) => [pair.slice(0, -1), pair.slice(-1)]);
}

const CYRILLIC = paired(
  'aа bб vв gг dд ieе ioё zhж zз iи jй kк lл mм nн oо pп rр sс tт uу fф khх tsц chч shш shchщ hardъ yы softь eэ yuю yaя',
);

/** Names that need no MARC-8. The first five are for the characters that the format itself uses. */
const CHARACTERS = new Map<string, string>([
  ...paired("dollar$ curren$ bsol\\ lcub{ rcub} amp& apos' ast* colon: comma, commat@ equals= excl! gt> hyphen- lpar("),
  ...paired('lsqb[ lt< num# percnt% period. pipe| plus+ quest? quot" rpar) rsqb] semi; sol/ spcirc^ spgrave` sptilde~'),
  ...paired(
    'spundscr_ verbar| brvbar¦ bull• cent¢ dagger† Dagger‡ divide÷ fnofƒ frac12½ frac14¼ frac34¾ hellip… laquo«',
  ),
  ...paired('raquo» ldquo“ rdquo” rdquor” ldquor„ lsquo‘ rsquo’ rsquor’ lsquor‚ mdash— ndash– microµ No№ ordfª ordmº'),
  ...paired('asuperª osuperº para¶ sect§ sup1¹ sup2² sup3³ times× trade™ yen¥ ETHÐ IJligĲ ijligĳ agrα bgrβ ggrγ'),
  ...CYRILLIC.flatMap(([name, letter]): [string, string][] => [
    [`${name}cy`, letter],
    [`${name.toUpperCase()}cy`, letter.toUpperCase()],
  ]),
  ['space', ' '],
  ['nbsp', '\xa0'],
  ['shy', '\xad'],
]);

const DIACRITICS = new Map([
  ...named(0xe0, 'hooka grave acute circ tilde macr breve dot uml caron ring llig rlig rcommaa dblac candra'),
  ...named(0xf0, 'cedil ogon dotb dbldotb ringb dblunder under commab rcedil breveb ldbltil rdbltil - - commaa'),
  ...named(0xe8, 'diaer hacek'),
  ...named(0xf1, 'hookr - - - - - hookl'),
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
  ...named(0xa7, 'mlprime - - - - - - alif - ayn - - - - - - mlPrime'),
]);

const MNEMONIC = /\{([A-Za-z\d+]{2,10})\}/g;

/** Sierra's codes are read later, as in every format. A number in braces is no name. */
const NO_NAME = /^(?:u[\dA-Fa-f]{4,5}$|\d)/;

/**
 * MarcEdit writes what is not ASCII in a MARC-8 record as names in braces, with a diacritic before its letter.
 * Braces that hold no known name are text.
 */
export function withoutMnemonics(
  text: string,
  tag: string,
  builder: RecordBuilder,
  marc8: Marc8 | undefined,
  saysMarc8: boolean,
): string {
  if (!/[{&\x1b]/.test(text)) return text;
  let isMarc8 = saysMarc8 && /&#x|\x1b/.test(text);
  // The rest goes through the decoder as references, so that it can take a diacritic too.
  const raw = asReferences(text).replace(MNEMONIC, (whole, name: string, at: number, all: string) => {
    const character = CHARACTERS.get(name);
    if (character !== undefined) return all.startsWith('{amp}#x', at) ? reference('&') : asReferences(character);
    const codes = codesFor(name, saysMarc8);
    isMarc8 ||= codes !== undefined;
    if (codes === undefined && !NO_NAME.test(name)) {
      builder.note('unknown-mnemonic', `${whole} in field ${tag} is no known mnemonic, and was kept as text`);
    }
    return codes ?? whole;
  });
  if (isMarc8 && marc8) return marc8.decode(raw, `field ${tag}`);
  return text.replace(MNEMONIC, (whole, name) => CHARACTERS.get(name) ?? whole);
}

function asReferences(text: string): Raw {
  return text.replace(/[^\0-\x7f]/gu, reference);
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
