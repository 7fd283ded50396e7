import { describe, expect, test } from 'vitest';
import { parseProfile } from '../src/profile-file.ts';

const LEADER = '00000nam a2200000 i 4500';
const ENGLISH = `008 ${' '.repeat(35)}eng d`;

/** A field is written like `650 _0|aTides|2fast`. */
function recordOf(lines) {
  const fields = lines.map((line) => {
    const [head, ...subfields] = line.split('|');
    if (subfields.length === 0) return { tag: line.slice(0, 3), value: line.slice(4) };
    const [ind1, ind2] = head.slice(4).replaceAll('_', ' ');
    return { tag: head.slice(0, 3), ind1, ind2, subfields: subfields.map((s) => ({ code: s[0], value: s.slice(1) })) };
  });
  return { leader: LEADER, fields };
}

const profileOf = (text) => parseProfile('config/sources/v.yaml', 'v.yaml', Buffer.from(text));
const edit = (text, lines) => profileOf(text).editor.edit(recordOf(lines));

test.each([
  ['drop: 9XX', ['245 00|aT', '949 __|ax', '994 __|ay'], ['245 00|aT']],
  ['drop: [9xx, CAT, 005]', ['005 2026', '245 00|aT', '949 __|ax', 'CAT __|ay'], ['245 00|aT']],
  ['{ drop: 650, where: { $2: bisacsh } }', ['650 _7|aA|2bisacsh', '650 _7|aB|2fast'], ['650 _7|aB|2fast']],
  ['{ drop: 650, where: { ind2: [1, 2] } }', ['650 _0|aA', '650 _2|aB'], ['650 _0|aA']],
  ['{ drop: 650, where: { ind1: _, $2: { missing: true } } }', ['650 _0|aA', '650 10|aB'], ['650 10|aB']],
  ['{ drop: 500, where: { value: { matches: "(?i)a b" } } }', ['500 __|3A|aB', '500 __|aB'], ['500 __|aB']],
  ['drop: 020$q', ['020 __|a1|qpbk|qv. 1', '020 __|qhbk'], ['020 __|a1']],
  ['drop: 020$qc', ['020 __|a1|qpbk|c$5'], ['020 __|a1']],
  ['{ prefix: 856$u, with: "p?u=" }', ['856 40|ua|up?u=b|zc'], ['856 40|up?u=a|up?u=b|zc']],
  ['{ prefix: 001, with: v }', ['001 1'], ['001 v1']],
  ['{ set: 856$z, to: Online }', ['856 40|zOld|ua', '856 40|ub'], ['856 40|zOnline|ua', '856 40|ub|zOnline']],
  ['{ set: 856$z, to: Online }', ['245 00|aT'], ['245 00|aT']],
  ['{ set: 003, to: V }', ['001 1', '005 2'], ['001 1', '003 V', '005 2']],
  ['{ set: 008/01-02, to: o_ }', ['008 abcd'], ['008 ao d']],
  ['{ set: 856/ind2, to: 1 }', ['856 40|ua'], ['856 41|ua']],
  [`{ replace: 245$h, pattern: '\\[e.*\\]', with: '[online]' }`, ['245 00|aT|h[elec] /'], ['245 00|aT|h[online] /']],
  [`{ replace: 500, pattern: '(\\d+)-(\\d+)', with: '$2-$1 $3' }`, ['500 __|a1-2, 3-4'], ['500 __|a2-1 $3, 4-3 $3']],
  [`{ replace: 500$a, pattern: free, with: 'US $1 $& \\1' }`, ['500 __|afree'], ['500 __|aUS $1 $& \\1']],
  [`{ replace: 500$a, pattern: '.*', with: x }`, ['500 __|aabc'], ['500 __|ax']],
  [`{ replace: 500$a, pattern: '^x$', with: '' }`, ['245 00|aT', '500 __|ax'], ['245 00|aT']],
  ['{ replace: 500$a, pattern: café, with: tea }', ['500 __|acafe\u0301'], ['500 __|atea']],
  ['{ copy: 001, to: 035$a, as: "(V){}" }', ['001 $&1', '245 00|aT'], ['001 $&1', '035 __|a(V)$&1', '245 00|aT']],
  ['{ copy: 001, to: 035$a }', ['001 1', '035 __|a1'], ['001 1', '035 __|a1']],
  ['{ copy: 856$z, to: 856$y }', ['856 40|zA', '856 40|ub'], ['856 40|zA|yA', '856 40|ub']],
  ['{ copy: 050, to: 090 }', ['050 _4|aQ|b1', '245 00|aT'], ['050 _4|aQ|b1', '090 _4|aQ|b1', '245 00|aT']],
  ['{ copy: 020$a, to: 001 }', ['001 1', '020 __|a9', '020 __|a8'], ['001 9', '020 __|a9', '020 __|a8']],
  ['{ move: 440, to: 490 }', ['440 _0|aS', '450 __|ax', '500 __|aN'], ['450 __|ax', '490 _0|aS', '500 __|aN']],
  ['{ move: 020$a, to: 020$z }', ['020 __|a9|qpbk'], ['020 __|z9|qpbk']],
  ['{ move: 245$h, to: 590$a }', ['245 00|aT|hE'], ['245 00|aT', '590 __|aE']],
  ['add: 949 _1 $l online $p US $5.00', ['245 00|aT'], ['245 00|aT', '949 _1|lonline|pUS $5.00']],
  [String.raw`add: '=949  \\$lonline$p{dollar}5'`, ['245 00|aT'], ['245 00|aT', '949 __|lonline|p$5']],
  ['add: "006 m     o  d        "', ['001 1'], ['001 1', '006 m     o  d        ']],
  ['add: 006 m_____o__d', ['006 m     o  d        '], ['006 m     o  d        ']],
  ['{ set: 007, to: cr_una }', ['007 ta'], ['007 cr una']],
  ['{ set: 003, to: A_B }', ['001 1'], ['001 1', '003 A_B']],
  [`{ replace: 500$a, pattern: '(a)(b)', with: '\\2 \${1}0 \\3' }`, ['500 __|aab'], ['500 __|ab a0 \\3']],
  ['add: 949 __ $l online', ['949 __|lonline'], ['949 __|lonline']],
  ['add: 007 cr', ['001 1', '008 x'], ['001 1', '007 cr', '008 x']],
  ['add: 650 _0 $a B', ['650 _0|aZ', '700 1_|aN'], ['650 _0|aZ', '650 _0|aB', '700 1_|aN']],
  [
    'add: 590 __ $a L',
    ['906 __|ax', '100 1_|aN', '245 00|aT', '650 _0|aS', '856 40|uu', '049 __|ay'],
    ['906 __|ax', '100 1_|aN', '245 00|aT', '590 __|aL', '650 _0|aS', '856 40|uu', '049 __|ay'],
  ],
  ['{ drop: 245, if: { LDR/07: s } }', ['001 1', '245 00|aT'], ['001 1', '245 00|aT']],
  ['{ drop: 245, if: { LDR/06-07: am, 001: [1, 2] } }', ['001 1', '245 00|aT'], ['001 1']],
  ['{ drop: 245, unless: { 001: 1, 020$a: 9 } }', ['001 1', '245 00|aT'], ['001 1']],
])('%s', (rule, before, after) => {
  expect(edit(`rules:\n  - ${rule}`, before).record).toEqual(recordOf(after));
});

test('the leader changes only by position, and XXX is every field but the leader', () => {
  const rules = 'rules:\n- { set: LDR/17, to: M }\n- { replace: XXX, pattern: a, with: b }';
  expect(edit(rules, ['001 a']).record).toEqual({ ...recordOf(['001 b']), leader: '00000nam a2200000Mi 4500' });
});

describe('skips and checks', () => {
  const PROFILE = `
rules:
  - skip: not in English
    unless: { 008/35-37: eng }
  - drop: 856
    where: { ind2: 2 }
checks:
  - require: [245$a, 856$u]
  - warn: no subject
    unless: { 6XX: { matches: . } }
  - reject: a test record
    if: { 245$a: Test }`;

  test.each([
    [['245 00|aT'], { kind: 'skipped', reason: 'not in English (v.yaml, line 3)' }],
    [[ENGLISH, '245 00|aT', '856 42|ua'], { kind: 'rejected', reason: 'it has no 856$u (v.yaml, line 8)' }],
    [[ENGLISH, '245 00|a ', '856 40|ua'], { kind: 'rejected', reason: 'it has no 245$a (v.yaml, line 8)' }],
    [[ENGLISH, '245 00|aTest', '856 40|ua'], { kind: 'rejected', reason: 'a test record (v.yaml, line 11)' }],
    [[ENGLISH, '245 00|aT', '856 40|ua'], { notes: [{ kind: 'warned', text: 'no subject (v.yaml, line 9)' }] }],
    [[ENGLISH, '245 00|aT', '651 _0|aS', '856 40|ua'], { kind: 'edited', notes: [] }],
  ])('%j', (lines, result) => {
    expect(edit(PROFILE, lines)).toMatchObject(result);
  });
});

describe('no profile can hang a job', () => {
  test('a pattern that makes other engines backtrack is answered', () => {
    const lines = [`500 __|a${'a'.repeat(50_000)}!`];
    expect(edit(`rules:\n- { replace: 500, pattern: '^(a+)+$', with: x }`, lines).record).toEqual(recordOf(lines));
  });

  test.each([
    [
      `- { replace: 500, pattern: '.+', with: '${'x'.repeat(9)}' }\n${'- { replace: 500, pattern: "(.+)", with: $1$1$1$1 }\n'.repeat(40)}`,
      'a',
      /too large|too long/,
    ],
    ['- { copy: 500$a, to: 500$a, as: "x{}" }\n- { copy: 500$a, to: 500$a, as: "y{}" }\n'.repeat(40), 'a', /too large/],
    [`- { replace: 500, pattern: '[ab]{900}', with: x }`, 'a'.repeat(100_000), /too long for its pattern/],
    [`- { replace: 500, pattern: 'a*b|a', with: x }`, 'a'.repeat(300_000), /takes too long/],
    [
      '- { move: 500$a, to: 500$b, as: "{}{}" }\n- { move: 500$b, to: 500$a, as: "{}{}" }\n'.repeat(20),
      'a',
      /too large/,
    ],
    [`- { copy: 500$a, to: 590$a, as: "${'{}'.repeat(70_000)}" }`, 'a'.repeat(9000), /too large/],
    [`- { replace: 500, pattern: '^(.*)(.*){200}', with: $1 }\n`.repeat(1000), 'ab'.repeat(4500), /takes too long/],
    ['- drop: XXX', 'a', /no field/],
  ])('a record that rules would blow up, or work on for long, is rejected (%#)', (rules, value, reason) => {
    expect(edit(`rules:\n${rules}`, [`500 __|a${value}`])).toMatchObject({
      kind: 'rejected',
      reason: expect.stringMatching(reason),
    });
  });
});

test.each([
  ['rule:\n- drop: 9XX', /line 1: "rule" is no key here; the nearest is rules: /],
  ['rules:\n- drop: 9XX\n- dorp: 650', /line 3: "dorp" is no key here; the nearest is drop: 9XX/],
  ['rules:\n- drop: 65', /line 2: "drop" is wrong: expected a tag .*like drop: 9XX/],
  ['rules:\n- drop: 650, 651', /line 2: "drop" is wrong/],
  ['rules:\n- drop: LDR', /line 2: "drop" is wrong/],
  ['rules:\n- drop: 008$a', /line 2: "drop" is wrong/],
  ['rules:\n- drop: 9XX\n  add: 949 __ $a x', /line 3: "add" is wrong: expected a hyphen/],
  ['rules:\n- drop: 9XX\n  with: x', /line 2: .*not with "with"/],
  ['rules:\n- where: { $2: x }', /line 2: .*each rule to have one of skip, drop/],
  ['rules:\n- drop 9XX', /line 2: .*each rule to be keys with values/],
  ['rules:\n- prefix: 856$u', /line 2: "with" is missing/],
  ['rules:\n- prefix: 856\n  with: x', /line 2: "prefix" is wrong: expected a subfield/],
  ['rules:\n- replace: 245$h\n  pattern: x\n  with: [online]', /line 4: "with" is wrong: .*in quotes/],
  ['rules:\n- set: 856$z\n  to: "a\\x1fb"', /line 3: "to" is wrong/],
  ['rules:\n- set: 008/35-37\n  to: en', /line 3: "to" is wrong: expected 3 characters/],
  ['rules:\n- replace: 245\n  pattern: (a)\\1\n  with: x', /line 3: "pattern" is wrong: .*back-reference/],
  ['rules:\n- replace: 245\n  pattern: (a{900}){900}\n  with: x', /line 3: "pattern" is wrong/],
  ['rules:\n- copy: 001\n  to: 035', /line 3: "to" is wrong: expected one subfield/],
  ['rules:\n- copy: 001\n  to: 035$a\n  as: (V)', /line 4: "as" is wrong/],
  ['rules:\n- add: 949 $a x', /line 2: "add" is wrong: .*like add: 949 __ \$l online/],
  ['rules:\n- skip: x\n  unless: { 008/35-37: "eng, fre" }', /line 3: .*3 characters in place of "eng, fre"/],
  ['rules:\n- skip: x\n  unless: { 008/15-17: [enk, fr] }', /line 3: .*3 characters in place of "fr"/],
  ['rules:\n- drop: 650\n  where: { ind2: _7 }', /line 3: .*1 character in place of "_7"/],
  ['rules:\n- add: 949 __ $l online$t e-book', /line 2: "add" is wrong: .*a space on each side/],
  ['rules:\n- add: 949 __ $l online $te-book', /line 2: "add" is wrong: .*a space on each side/],
  ['rules:\n- move: 0XX\n  to: 900', /line 3: "to" is wrong: .*control fields/],
  ['rules:\n- copy: 245\n  to: XXX', /line 3: "to" is wrong: expected a tag with no X/],
  ['rules:\n- prefix: 856$u\n  with: “https://p?url=”', /line 3: the quotes .* are curly/],
  ['rules:\n- replace: 245\n  pattern: "\\bThe"\n  with: x', /line 3: .*backspace.*single quotes/],
  ['rules:\n- replace: 245\n  pattern: "\\[x"\n  with: x', /line 3: .*single quotes/],
  ['rules:\n- add: 590 __ $a Access: campus', /line 2: .*a text with a colon in quotes/],
  ['rules:\n- drop: 650\n  where: { $a: { contains: x } }', /line 3: "contains" is no key here: .*matches: PATTERN/],
  ['rules:\n- drop: 650\nwhere: { ind2: 7 }', /line 3: "where" is no key here: it belongs in an item of rules/],
  ['rules:\n- skip: all', /line 2: "if" is missing/],
  ['rules:\n- drop: 650\n  where: { 2: x }', /line 3: "where" is wrong: .*but found "2"/],
  ['rules:\n- drop: 650\n  where: { ind2: }', /line 3: "where" is wrong/],
  ['rules:\n- drop: 650\n  where:', /line 3: "where" is wrong/],
  ['rules:\n- drop: 650\n  if:\n    008: { match: x }', /line 4: /],
  ['checks:\n- warn: always', /line 2: "if" is missing/],
  ['id: 035', /line 1: "id" is wrong: .*like id: 035\$a\(OCoLC\)/],
  ['title: V\nencoding: klingon', /line 2: "encoding" is wrong/],
  ['complete: maybe', /line 1: "complete" is wrong: expected true or false/],
  ['expect: 35', /line 1: "expect" is wrong/],
  ['title: *x', /put it in quotes/],
  ['rules: &a [*a]', /put it in quotes/],
  ['rules:\n\t- drop: 9XX', /line 2: this is not valid YAML/],
  [`title: ${'x'.repeat(300_000)}`, /larger than 256 KiB/],
])('a wrong profile is refused with its line (%#)', (text, message) => {
  expect(() => profileOf(text)).toThrow(message);
});

test('comments, quotes, line ends, title and expect do not make it another profile', () => {
  const digestOf = (text) => profileOf(text).stored.digest;
  const plain = digestOf('id: 020$a\nrules:\n- drop: 035');
  expect(digestOf('\ufefftitle: V\r\nexpect: 35d\r\nrules: # clean up\r\n  - { drop: "035" }\r\nid: 020$a')).toBe(
    plain,
  );
  expect(digestOf('# Vendor\rid: 020$a\rrules:\r- drop: 035')).toBe(plain);
  expect(digestOf('id: 020$a\nrules:\n- drop: 036')).not.toBe(plain);
  expect([digestOf(''), digestOf('title: V\nrules:\n# - drop: 035')]).toEqual([undefined, undefined]);
});
