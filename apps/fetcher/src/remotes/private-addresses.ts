import { lookup } from 'node:dns/promises';
import { BlockList, isIPv6 } from 'node:net';

const RANGES = [
  ...['0.0.0.0/8', '10.0.0.0/8', '100.64.0.0/10', '127.0.0.0/8', '169.254.0.0/16', '172.16.0.0/12', '192.168.0.0/16'],
  ...['::/127', 'fc00::/7', 'fe80::/10'],
];

const PRIVATE = new BlockList();
for (const range of RANGES) {
  const [address = '', length] = range.split('/');
  PRIVATE.addSubnet(address, Number(length), isIPv6(address) ? 'ipv6' : 'ipv4');
}

/** Whether it is an address of this machine or of a private network. */
export function isPrivateAddress(address: string): boolean {
  return PRIVATE.check(address, isIPv6(address) ? 'ipv6' : 'ipv4');
}

/**
 * The addresses to use for a host that a link or a redirect names. A vendor on the internet gets none that is inside the
 * library's network, where a request could reach a server that trusts its neighbours.
 */
export async function addressesFor(url: URL, home: URL): Promise<{ address: string; family: number }[]> {
  const find = ({ hostname }: URL): Promise<{ address: string; family: number }[]> =>
    lookup(hostname.replace(/^\[|\]$/g, ''), { all: true });
  const [addresses, atHome] = [await find(url), await find(home)];
  return atHome.some(({ address }) => isPrivateAddress(address))
    ? addresses
    : addresses.filter(({ address }) => !isPrivateAddress(address));
}
