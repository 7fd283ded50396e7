import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import GithubSlugger from 'github-slugger';
import { marked } from 'marked';
import { expect, test } from 'vitest';

const ROOT = new URL('../..', import.meta.url);

/** Each Markdown file's text, by a path like `/docs/README.md`. */
const PAGES = import.meta.glob('/**/*.md', { query: '?raw', import: 'default', eager: true });

function tokensIn(text, ...types) {
  const found = [];
  marked.walkTokens(marked.lexer(text), (token) => {
    if (types.includes(token.type)) found.push(token);
  });
  return found;
}

function anchorsIn(text) {
  const slugger = new GithubSlugger();
  const plain = (token) => token.tokens?.map(plain).join('') ?? token.text;
  return tokensIn(text, 'heading').map((heading) => slugger.slug(plain(heading)));
}

/** Links to other hosts are not followed. */
function brokenLinks(pages, page) {
  const links = tokensIn(pages[page], 'link', 'image').map(({ href }) => href);
  return links.filter((link) => {
    if (URL.canParse(link)) return false;
    const [file, anchor] = link.split('#').map(decodeURIComponent);
    const path = file === '' ? page : posix.resolve(posix.dirname(page), file);
    if (!(path in pages)) return !existsSync(new URL(`.${path}`, ROOT));
    return anchor !== undefined && !anchorsIn(pages[path]).includes(anchor);
  });
}

test('every link in a Markdown file leads to a file and a heading that exist', () => {
  expect(Object.keys(PAGES)).toEqual(expect.arrayContaining(['/README.md', '/docs/reference/commands.md']));
  const broken = Object.keys(PAGES).flatMap((page) => brokenLinks(PAGES, page).map((link) => `${page}: ${link}`));
  expect(broken).toEqual([]);
});

test('a missing file, image or heading is found, also in a table', () => {
  const pages = {
    '/docs/a.md': [
      '# `publish.yaml`, and more',
      '[1](#publishyaml-and-more) [2](b.md#twice-1) [3](../package.json) [4](https://example.org/) `[5](code.md)`',
      '[6](gone.md) ![7](gone.png) [8](#twice)',
      '| a |\n| - |\n| [9](b.md#comment) |',
    ].join('\n\n'),
    '/docs/b.md': '# Twice\n\n## Twice\n\n```sh\n# comment\n```',
  };
  expect(brokenLinks(pages, '/docs/a.md')).toEqual(['gone.md', 'gone.png', '#twice', 'b.md#comment']);
});
