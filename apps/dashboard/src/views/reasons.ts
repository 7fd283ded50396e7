/**
 * The ledger stores each reason as a sentence, which was written for the command and may name its flags. The pages have
 * no flags, so these phrases are reworded. When a reason that names a flag is added or changed, this list must follow.
 */
const WITHOUT_FLAGS: readonly (readonly [RegExp, string])[] = [
  [/\. If the delivery is only a part, give --no-complete; otherwise /, '; '],
  [/; (--allow \w+ or )?--force (loads|deletes) [a-z ]+$/, ''],
  [/, or load it over the other with --force$/, ''],
  [/^(--complete|"complete: true") deleted nothing/, 'nothing was deleted for being absent'],
  [/; --replace replaces that one whole$/, '; “Replace RDF records whole”, under “More choices”, replaces that one'],
  [/name its encoding with --encoding, such as/, 'name its encoding under “More choices” or in its profile, such as'],
  [
    /run the folder with --together; if the later is to count, list the files in order/,
    'pack the files into one archive; if the later is to count, deliver them one after the other',
  ],
  [/; "accession run" tries it once more$/, '; to try once more, deliver it on the Jobs page'],
  [/: run "accession reapply" for it first$/, ': reapply it first, on its page under “Sources”'],
  [/, so nothing is sent until you run "accession send .*$/s, ', so nothing is sent'],
  [/; --retry makes it again$/, '; a retry makes it again'],
  [/, and use --retry$/, ', and retry'],
  [/, fetch with --allow deletions\./, ', have a fetch run with deletions allowed.'],
  [
    /; give its command again, or run "accession abort \w+"$/,
    '; have its command given again, or abort it on its page',
  ],
];

export function withoutFlags(reason: string): string {
  return WITHOUT_FLAGS.reduce((text, [phrase, words]) => text.replace(phrase, words), reason);
}

/** Reasons are written to follow a colon, and here they stand alone. One that begins with a name is left as it is. */
export function sentence(reason: string): string {
  return withoutFlags(reason).replace(
    /^(the|this|that|there|it|its|a|an|no|nothing|only)(?= )|^(conflict|stale)\b(?=:| with| against)/,
    (word) => word.charAt(0).toUpperCase() + word.slice(1),
  );
}
