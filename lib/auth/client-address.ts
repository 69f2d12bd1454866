import type { IncomingMessage } from 'node:http';
import { BlockList, isIP, isIPv6 } from 'node:net';
import type { SignInSettings } from '@/lib/model/auth-settings';
import { familyOf } from './site';

/** Some proxies add the port, and a dual-stack socket writes IPv4 as IPv6. */
const bare = (hop: string) =>
  hop
    .trim()
    .replace(/^\[(.*)\](:\d+)?$|^([\d.]+):\d+$/, '$1$3')
    .replace(/^::ffff:(?=\d+\.)|%.*/gi, '');

/** One subscriber holds a whole /64, so it counts as one address. */
function subscriberOf(address: string): string {
  if (!isIPv6(address)) return address;
  const canonical = new URL(`http://[${address}]`).hostname.slice(1, -1);
  const [head = [], tail = []] = canonical.split('::').map((part) => part.match(/\w+/g) ?? []);
  const zeros = Array<string>(8 - head.length - tail.length).fill('0');
  return `${[...head, ...zeros, ...tail].slice(0, 4).join(':')}::/64`;
}

/** Follows `X-Forwarded-For` back only as far as trusted proxies wrote it. */
export function clientAddressReader(trustedProxies: SignInSettings['trustedProxies']) {
  const trusted = new BlockList();
  for (const { address, prefixBits } of trustedProxies) {
    trusted.addSubnet(address, prefixBits, familyOf(address));
  }
  return ({ socket, headers }: IncomingMessage): string => {
    const hops = String(headers['x-forwarded-for']).split(',').map(bare).reverse();
    let address = bare(socket.remoteAddress ?? '');
    for (const hop of hops) {
      if (!isIP(hop) || !trusted.check(address, familyOf(address))) break;
      address = hop;
    }
    return subscriberOf(address);
  };
}
