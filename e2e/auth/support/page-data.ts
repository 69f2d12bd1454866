import { send } from '@/lib/auth/testing/send';

/** A page's data, as a browser asks on following a link. Next first redirects to an address that names the headers. */
export async function askForData(
  server: string,
  path: string,
  headers: Record<string, string> = {},
) {
  const ask = (address: string) => send(server, address, { headers: { ...headers, rsc: '1' } });
  const reply = await ask(`${path}${path.includes('?') ? '&' : '?'}_rsc`);
  const { location } = reply.headers;
  return location?.includes('_rsc=') ? ask(location) : reply;
}
