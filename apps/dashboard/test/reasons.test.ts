import { expect, test } from 'vitest';
import { sentence } from '../src/views/reasons.ts';

test.each([
  [
    'its last fetch failed: If they replace it, fetch with --allow deletions. If not, leave it',
    'Its last fetch failed: If they replace it, have a fetch run with deletions allowed. If not, leave it',
  ],
  [
    'the job is partly loaded; give its command again, or run "accession abort 73a5d304"',
    'The job is partly loaded; have its command given again, or abort it on its page',
  ],
])('a page says without flags: %s', (reason, shown) => {
  expect(sentence(reason)).toBe(shown);
});
