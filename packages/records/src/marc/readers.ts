import type { Reader } from '../reading/reader.ts';
import { iso2709Reader } from './iso2709/reader.ts';
import { marcJsonReader } from './json/reader.ts';
import { alephSequentialReader } from './lines/aleph-sequential.ts';
import { mrkReader } from './lines/mrk.ts';
import { marcXmlReader } from './marcxml/reader.ts';

export const marcReaders: readonly Reader[] = [
  iso2709Reader,
  marcXmlReader,
  marcJsonReader,
  alephSequentialReader,
  mrkReader,
];
