/** Reads a node's MBeans directly: a witness that shares no code with the product. */
export class Jolokia {
  constructor(readonly url: string) {}

  private async ask(request: object): Promise<unknown> {
    const response = await fetch(`${this.url}/`, {
      method: 'POST',
      body: JSON.stringify(request),
      signal: AbortSignal.timeout(20_000),
    });
    const reply = (await response.json()) as { status: number; value?: unknown; error?: string };
    if (reply.status === 404) return null;
    if (reply.status !== 200) throw new Error(`Jolokia at ${this.url}: ${reply.error}`);
    return reply.value;
  }

  /** One attribute. Null if it is NaN or the bean does not exist. */
  async number(mbean: string, attribute: string): Promise<number | null> {
    const value = await this.ask({ type: 'read', mbean, attribute });
    return typeof value === 'number' ? value : null;
  }

  /** The attributes of every bean that matches a pattern with `*`, by bean name. */
  async matching(
    pattern: string,
    attributes?: string[],
  ): Promise<Record<string, Record<string, unknown>>> {
    const beans = await this.ask({ type: 'read', mbean: pattern, attribute: attributes });
    return (beans ?? {}) as Record<string, Record<string, unknown>>;
  }

  async execute(mbean: string, operation: string): Promise<void> {
    await this.ask({ type: 'exec', mbean, operation });
  }
}
