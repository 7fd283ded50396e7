import { controlValue, type MarcRecord } from '@accession/records';

/** VuFind's names are keys of its translations. Blacklight shows its names as they are. */
interface FormatNames {
  readonly vufind: string;
  readonly blacklight: string;
}

const named = (vufind: string, blacklight = vufind): FormatNames => ({ vufind, blacklight });

/** By leader/06. */
const NOT_TEXT: Readonly<Record<string, FormatNames>> = {
  c: named('MusicalScore', 'Musical Score'),
  d: named('MusicalScore', 'Musical Score'),
  e: named('Map'),
  f: named('Map'),
  g: named('Video'),
  i: named('SoundRecording', 'Non-musical Recording'),
  j: named('MusicRecording', 'Musical Recording'),
  k: named('Photo', 'Image'),
  m: named('Electronic', 'Computer File'),
  o: named('Kit'),
  p: named('Kit', 'Mixed Materials'),
  r: named('PhysicalObject', 'Object'),
  t: named('Manuscript'),
};

/** By leader/07. */
const TEXT: Readonly<Record<string, FormatNames>> = {
  a: named('BookComponentPart', 'Book Chapter'),
  b: named('SerialComponentPart', 'Article'),
  c: named('Collection'),
  i: named('Serial'),
  m: named('Book'),
  s: named('Serial'),
};

/** By 008/21. */
const SERIALS: Readonly<Record<string, FormatNames>> = {
  d: named('Database'),
  n: named('Newspaper'),
  p: named('Journal'),
  w: named('Website'),
};

export function formatOf(record: MarcRecord): FormatNames {
  const [type, level] = [record.leader.charAt(6), record.leader.charAt(7)];
  return NOT_TEXT[type] ?? finerFormatOf(record, level) ?? TEXT[level] ?? named('Unknown');
}

function finerFormatOf(record: MarcRecord, level: string): FormatNames | undefined {
  const coded = controlValue(record, '008') ?? '';
  if (level === 's' || level === 'i') return SERIALS[coded.charAt(21)];
  const isOnline = /[oqs]/.test(coded.charAt(23)) || controlValue(record, '007')?.startsWith('cr');
  return level === 'm' && isOnline ? named('eBook', 'Book') : undefined;
}
