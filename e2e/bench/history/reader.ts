import type { Brakelight } from '@/e2e/process/support/brakelight';
import { HOUR_MS } from '@/lib/model/time-range';
import { pageViews, timed } from './requests';

const LONG_AGO = Date.UTC(2001, 0);

/** Someone who is signed in to one server, and times its answers. */
export class Reader {
  private notes = 0;

  constructor(
    private readonly server: Brakelight,
    private readonly headers: Record<string, string>,
  ) {}

  /** It may share a computation with an earlier request, or with one under way. */
  time(request: string): Promise<number> {
    return timed(this.server.url + request, this.headers);
  }

  /** One after another. A note before each ends all sharing, so that each is worked out anew. */
  async timeAfresh(requests: string[]): Promise<number[]> {
    const durations: number[] = [];
    for (const request of requests) {
      await this.server.api('/clusters/default/notes', {
        method: 'POST',
        headers: { ...this.headers, 'content-type': 'application/json' },
        body: JSON.stringify({ text: 'Out of every range', at: LONG_AGO + this.notes++ * HOUR_MS }),
      });
      durations.push(await this.time(request));
    }
    return durations;
  }

  async text(request: string): Promise<string> {
    return (await fetch(this.server.url + request, { headers: this.headers })).text();
  }

  async pageViews(): Promise<string[]> {
    const { incidents } = await this.get<{ incidents: { id: string }[] }>(
      '/clusters/default/incidents?from=now-1d',
    );
    const oldest = incidents.at(-1);
    if (!oldest) throw new Error('The history has no incident.');
    return pageViews(oldest.id);
  }

  async lastPollAt(): Promise<number> {
    const { clusters } = await this.get<{ clusters: { lastPollAt: string }[] }>('/clusters');
    return Date.parse(clusters[0]?.lastPollAt ?? '');
  }

  private get<Reply>(path: string): Promise<Reply> {
    return this.server.api<Reply>(path, { headers: this.headers });
  }
}
