import { hash, randomBytes } from 'node:crypto';
import { unescape as percentDecoded } from 'node:querystring';

/** The header for the URL's credentials: Digest if the challenge asks for that, or else Basic. */
export function authorization(url: URL, challenge: string | undefined): { authorization?: string } {
  if (challenge === undefined || url.username + url.password === '') return {};
  const [user, password] = [percentDecoded(url.username), percentDecoded(url.password)];
  if (!/^Digest /i.test(challenge)) {
    return { authorization: `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}` };
  }
  const asked = (name: string): string => new RegExp(`\\b${name}="([^"]*)"`).exec(challenge)?.[1] ?? '';
  const md5 = (...parts: string[]): string => hash('md5', parts.join(':'));
  const [realm, nonce, opaque] = [asked('realm'), asked('nonce'), asked('opaque')];
  const [uri, cnonce] = [url.pathname + url.search, randomBytes(8).toString('hex')];
  const response = md5(md5(user, realm, password), nonce, '00000001', cnonce, 'auth', md5('POST', uri));
  const fields = Object.entries({ username: user, realm, nonce, uri, cnonce, response, opaque });
  const named = fields.map(([name, value]) => `${name}=${JSON.stringify(value)}`);
  return { authorization: `Digest ${named.join(', ')}, algorithm=MD5, qop=auth, nc=00000001` };
}
