import { hash, timingSafeEqual } from 'node:crypto';
import { join } from 'node:path';
import { dataFolder } from '@accession/disk';
import type { Logger } from '@accession/logger';
import { messageOf } from '@accession/service';
import { deleteCookie, getCookie, setCookie } from 'hono/cookie';
import type { Dashboard, Exchange } from '../dashboard.ts';
import { type Access, readTokenFile } from './access.ts';
import { SESSION_SECONDS, Sessions } from './sessions.ts';
import { WrongTries } from './wrong-tries.ts';

const COOKIE = 'accession-session';

export type Verdict = 'right' | 'wrong' | 'too many tries';

/** Checks tokens and session cookies against the current token, which may change while the dashboard runs. */
export class Credentials {
  readonly hasToken: boolean;
  readonly #file: string | undefined;
  readonly #sessions: Sessions;
  readonly #tries = new WrongTries();
  readonly #log: Logger;
  #lastToken: string | undefined;
  #lastFault: string | undefined;

  constructor({ token, tokenFile }: Access, { settings, log }: Dashboard) {
    this.hasToken = token !== undefined;
    this.#lastToken = token;
    this.#file = tokenFile;
    this.#sessions = new Sessions(join(dataFolder(settings.ACCESSION_DATA).state, 'sessions'));
    this.#log = log;
  }

  /** A sender who has to wait is not told whether the token was right. */
  checkToken(c: Exchange, given: string): Verdict {
    const sender = {
      peer: c.env.incoming.socket.remoteAddress ?? '',
      // The last address is the one that the proxy itself has added.
      forwardedFor: (c.req.header('x-forwarded-for') ?? c.req.header('x-real-ip'))?.split(',').at(-1)?.trim() ?? '',
    };
    if (this.#tries.mustWait(sender)) return 'too many tries';
    const token = this.#token();
    const isRight = token !== undefined && isSame(given, token);
    this.#tries.note(sender, isRight);
    return isRight ? 'right' : 'wrong';
  }

  hasSession(c: Exchange): boolean {
    const cookie = getCookie(c, COOKIE);
    const token = cookie && this.#token();
    return Boolean(cookie && token && this.#sessions.isOpen(cookie, token));
  }

  async beginSession(c: Exchange, token: string): Promise<void> {
    const secure = c.req.header('origin')?.startsWith('https:');
    const cookie = await this.#sessions.begin(token);
    setCookie(c, COOKIE, cookie, { httpOnly: true, sameSite: 'Strict', secure, maxAge: SESSION_SECONDS });
  }

  async endSession(c: Exchange): Promise<void> {
    // This uses the last good token, so that signing out also works while the token file is being replaced.
    const [cookie, token] = [deleteCookie(c, COOKIE), this.#lastToken];
    if (cookie && token && this.#sessions.isOpen(cookie, token)) await this.#sessions.end(cookie, token);
  }

  /** While the file holds no token, nobody has the right one. */
  #token(): string | undefined {
    if (this.#file === undefined) return this.#lastToken;
    let token: string;
    try {
      token = readTokenFile(this.#file);
    } catch (error) {
      if (this.#lastFault !== messageOf(error)) this.#log.warn(`nobody can sign in: ${messageOf(error)}`);
      this.#lastFault = messageOf(error);
      return undefined;
    }
    // Otherwise, going back to an earlier token would bring its sessions back.
    if (token !== this.#lastToken) this.#sessions.endAll();
    [this.#lastToken, this.#lastFault] = [token, undefined];
    return token;
  }
}

/** Hashing first makes the lengths equal, so the time taken tells nothing of the secret. */
function isSame(given: string, secret: string): boolean {
  return timingSafeEqual(hash('sha256', given, 'buffer'), hash('sha256', secret, 'buffer'));
}
