import { parsed, type Value } from '@accession/config';

export interface StompAddress {
  readonly host: string;
  readonly port: number;
  readonly secure: boolean;
}

const OPENWIRE_PORT = 61616;
const STOMP_PORT = 61613;
const SCHEME = /^(?:(?:stomp|auto)(?:\+nio)?(?:\+ssl)?|tcp|nio|ssl|nio\+ssl):$/;

export const activeMqUrl: Value<string> = parsed(
  'a URL that begins with stomp://, stomp+ssl:// or tcp://, or several in failover:(…,…)',
  (text) => readStompAddresses(text) && text,
);

/** The brokers to try, in order. Options after "?" are for Java clients, and are passed over. */
export function readStompAddresses(text: string): StompAddress[] {
  const [, bracketed, bare] = /^failover:(?:\/\/)?(?:\((.*)\)(?:\?.*)?|(.*))$/.exec(text.trim()) ?? [];
  return ((bracketed ?? bare)?.split(',') ?? [text]).map((item) => {
    const { protocol, hostname, port } = new URL(item);
    if (!SCHEME.test(protocol) || hostname === '') throw new Error('not an ActiveMQ address');
    const isUsualOpenWire = ['tcp:', 'nio:'].includes(protocol) && Number(port) === OPENWIRE_PORT;
    return {
      host: hostname.replace(/^\[|\]$/g, ''),
      port: isUsualOpenWire || port === '' ? STOMP_PORT : Number(port),
      secure: protocol.endsWith('ssl:'),
    };
  });
}
