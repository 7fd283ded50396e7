import { isUtf8 } from 'node:buffer';
import { connect, isIP, type Socket } from 'node:net';
import { connect as connectSecurely } from 'node:tls';
import { UsageError } from '@accession/config';
import { messageOf, type Opening } from '@accession/service';
import { HungUpOnSize, type Publisher } from '../broker/confirmed-sending.ts';
import { Lifeline } from '../broker/lifeline.ts';
import { ConnectionLost, type Message } from '../queue.ts';
import type { StompAddress } from './address.ts';
import { type Frame, frameHead, type Header, headerLine, readFrame } from './frames.ts';
import { toJavaText, wantsJavaText } from './java-text.ts';

export interface Login {
  readonly username?: string;
  readonly password?: string;
}

const LONGEST_HEADER_LINE = 10_240;
const ADVICE =
  'Accession speaks STOMP, not OpenWire: turn on the STOMP connector in activemq.xml, ' +
  'and give its address as jms.brokerUrl, like "stomp://localhost:61613"';

export class StompConnection implements Publisher {
  readonly lifeline: Lifeline;
  readonly #socket: Socket;
  /** By receipt number. The answer to CONNECT has none, and counts as number 0. */
  readonly #awaited = new Map<number, (confirmed: undefined) => void>();
  #receipts = 0;
  #unread = '';
  #wantsJavaText = false;

  static async open(address: StompAddress, { username, password }: Login, opening: Opening): Promise<StompConnection> {
    const connection = new StompConnection(address, opening);
    // STOMP 1.2 has no escapes in this one frame, but ActiveMQ reads them there too.
    const headers = Object.entries({
      'accept-version': '1.2',
      host: address.host,
      login: username,
      passcode: password,
    });
    const lines = headers.flatMap(([name, value]) => (value === undefined ? [] : [headerLine([name, value])]));
    try {
      await connection.lifeline.wait(() => connection.#request(0, frameHead('CONNECT', lines)));
      return connection;
    } catch (error) {
      throw error instanceof ConnectionLost ? new ConnectionLost(`${error.message}. ${ADVICE}`) : error;
    }
  }

  private constructor({ host, port, secure }: StompAddress, opening: Opening) {
    this.lifeline = new Lifeline(`ActiveMQ at ${host}:${port}`, opening);
    const options = { host, port, signal: this.lifeline.signal, ...(!isIP(host) && { servername: host }) };
    this.#socket = (secure ? connectSecurely(options) : connect(options))
      .setNoDelay()
      .setEncoding('utf8')
      .on('data', (text: string) => this.#read(text))
      .on('error', (error) => this.lifeline.cut(`cannot be reached: ${messageOf(error)}`))
      .on('close', () => this.lifeline.cut('closed the connection'));
  }

  async publish(queue: string, message: Message): Promise<string | undefined> {
    const { id, headers } = message;
    const isText = isUtf8(message.body);
    const body = isText && this.#wantsJavaText ? toJavaText(message.body) : message.body;
    const receipt = ++this.#receipts;
    const all: Header[] = [
      ['destination', `/queue/${queue}`],
      ['receipt', String(receipt)],
      ['persistent', 'true'],
      ['content-length', String(body.length)],
      // Without this, a length makes it a BytesMessage; without a length, a NUL would end it.
      ['amq-msg-type', isText ? 'text' : 'bytes'],
    ];
    // ActiveMQ makes each JMSMessageID itself, so ours travels as the JMSCorrelationID.
    if (id !== undefined) all.push(['correlation-id', id]);
    for (const [name, value] of Object.entries(headers)) {
      if (value !== undefined) all.push([name, typeof value === 'string' ? value : JSON.stringify(value)]);
    }

    const lines = all.map(headerLine);
    const long = all[lines.findIndex((line) => Buffer.byteLength(line) > LONGEST_HEADER_LINE)];
    if (long) return `its header ${long[0]} is over the ${LONGEST_HEADER_LINE} bytes that ActiveMQ takes`;
    return this.#request(receipt, frameHead('SEND', lines), body);
  }

  async close(): Promise<void> {
    const receipt = ++this.#receipts;
    await this.lifeline
      .wait(() => this.#request(receipt, frameHead('DISCONNECT', [`receipt:${receipt}`])))
      .catch(() => {});
    this.lifeline.cut('closed the connection');
  }

  /** It never rejects: the lifeline ends the wait. */
  #request(receipt: number, head: string, body?: Uint8Array): Promise<undefined> {
    this.#socket.cork();
    this.#socket.write(head);
    if (body) this.#socket.write(body);
    this.#socket.write('\0');
    process.nextTick(() => this.#socket.uncork());
    return new Promise((resolve) => this.#awaited.set(receipt, resolve));
  }

  #read(text: string): void {
    const frames = (this.#unread + text).split('\0');
    this.#unread = frames.pop() as string;
    for (const frame of frames) this.#heed(readFrame(frame));
  }

  #heed({ command, headers }: Frame): void {
    if (command !== 'CONNECTED' && command !== 'RECEIPT') {
      this.lifeline.cut(this.#explain(command, headers.get('message') ?? 'no reason given'));
      return;
    }
    if (command === 'CONNECTED') this.#wantsJavaText = wantsJavaText(headers.get('server') ?? '');
    const receipt = Number(headers.get('receipt-id') ?? 0);
    this.#awaited.get(receipt)?.(undefined);
    this.#awaited.delete(receipt);
  }

  #explain(command: string, reason: string): Error {
    const { broker } = this.lifeline;
    if (command !== 'ERROR') return new UsageError(`${broker} answers in another protocol. ${ADVICE}`);
    if (/password is invalid|validate user/i.test(reason)) {
      return new UsageError(`${broker} refused jms.username or jms.password`);
    }
    if (/maximum .* exceeded/i.test(reason)) return new HungUpOnSize(`${broker} refused the message: ${reason}`);
    if (/not authorized|permission/i.test(reason)) return new UsageError(`${broker} refused the message: ${reason}`);
    return new ConnectionLost(`${broker} reported an error: ${reason}`);
  }
}
