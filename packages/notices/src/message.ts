import { hideCredentials } from '@accession/config';

const MOST_CHARACTERS = 800;
/** The places inside a mention, a tag or a link, where a character of no width breaks it. */
const INSIDE_MARKUP = /(?<=[<@])|(?<=\])(?=\()|(?<=:)(?=\/\/)|(?<=\bwww)(?=\.)/gi;
const SLACK = /(?:^|\.)slack(?:-gov)?\.com$/;

/** Slack reads `text`. A Teams workflow reads only the card, in which a `TextRun` knows no Markdown. */
export function messageFor({ hostname }: URL, notice: string): object {
  const text = `Accession: ${withoutMarkup(notice)}`;
  const forSlack = {
    text: text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;'),
    mrkdwn: false,
    parse: 'none',
    unfurl_links: false,
    unfurl_media: false,
  };
  // Slack has attachments of its own kind, under the same key.
  if (SLACK.test(hostname)) return forSlack;
  const body = [{ type: 'RichTextBlock', inlines: [{ type: 'TextRun', text }] }];
  const content = { type: 'AdaptiveCard', version: '1.2', body };
  return {
    ...forSlack,
    type: 'message',
    attachments: [{ contentType: 'application/vnd.microsoft.card.adaptive', content }],
  };
}

/** One line of a length that a chat shows whole, with no password in it. */
export function shortened(notice: string): string {
  const line = hideCredentials(notice).replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, ' ');
  return line.length > MOST_CHARACTERS ? `${line.slice(0, MOST_CHARACTERS).toWellFormed()}…` : line;
}

function withoutMarkup(text: string): string {
  return text.replace(INSIDE_MARKUP, '\u200b');
}
