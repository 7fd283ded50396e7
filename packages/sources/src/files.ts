import { about, listOf, someText, trueOrFalse, wholeNumber } from '@accession/config/yaml';
import { z } from 'zod';

const LIST = z.strictObject({
  column: about(someText, 'The column that holds the ids, by its number from 1 or by its header.', '1'),
  pad: about(wholeNumber(1, 100).optional(), 'Numbers get leading zeros up to this length.', '9'),
});

const FILE = z.strictObject({
  name: about(someText, 'The name of a delivery or an entry, with * for any characters.', '*deleted*.csv'),
  deletes: about(
    z.union([trueOrFalse, LIST]).optional(),
    'Its records, or the ids that it lists, are deleted.',
    'true',
  ),
  ignore: about(trueOrFalse.optional(), 'It is not read.', 'true'),
});

export const FILES = about(listOf(FILE), 'What some files mean, by their names. The first that fits counts.', [
  { name: '*.xlsx', ignore: 'true' },
]);
