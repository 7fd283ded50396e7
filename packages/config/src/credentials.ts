// Runs to the last "@" of the word, since people paste passwords that hold "@" or "/" into URLs unescaped.
const USER_AND_PASSWORD = /(?<=:\/\/)(?:[^\s/:"]*:[^\s"]{0,512}|[^\s/@:"]+)@/g;

/** Replaces the user name and password of every URL in the text. */
export function hideCredentials(text: string): string {
  return text.includes('@') ? text.replace(USER_AND_PASSWORD, '***@') : text;
}
