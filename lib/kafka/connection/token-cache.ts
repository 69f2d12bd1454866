const REFRESH_AT_SHARE_OF_LIFE = 0.75;
/** Spares the identity provider while a broker refuses every token. */
const KEEP_REJECTED_MS = 30_000;

export interface Token {
  value: string;
  lifetimeMs: number;
}

export interface TokenCache {
  get(): Promise<string>;
  rejected(): void;
}

/** One token for all connections. If a refresh fails, the old one serves until it expires. */
export function cacheToken(issue: () => Promise<Token>): TokenCache {
  let held: (Token & { issuedAt: number; refreshAt: number }) | null = null;
  let refreshing: Promise<string> | null = null;

  async function refresh(): Promise<string> {
    const issuedAt = Date.now();
    try {
      const token = await issue();
      held = {
        ...token,
        issuedAt,
        refreshAt: issuedAt + token.lifetimeMs * REFRESH_AT_SHARE_OF_LIFE,
      };
      return token.value;
    } catch (error) {
      if (held && Date.now() < held.issuedAt + held.lifetimeMs) return held.value;
      throw error;
    }
  }

  return {
    async get() {
      if (held && Date.now() < held.refreshAt) return held.value;
      return (refreshing ??= refresh().finally(() => (refreshing = null)));
    },
    rejected() {
      if (held) held.refreshAt = Math.min(held.refreshAt, held.issuedAt + KEEP_REJECTED_MS);
    },
  };
}
