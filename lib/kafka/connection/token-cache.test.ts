import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { cacheToken } from './token-cache';

const LIFETIME_MS = 400_000;

function setUp() {
  const issue = vi.fn(async () => ({
    value: `token ${issue.mock.calls.length}`,
    lifetimeMs: LIFETIME_MS,
  }));
  return { issue, tokens: cacheToken(issue) };
}

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

test('all connections share one token, which is renewed before it expires', async () => {
  const { tokens } = setUp();
  expect(await Promise.all([tokens.get(), tokens.get()])).toEqual(['token 1', 'token 1']);
  vi.advanceTimersByTime(LIFETIME_MS * 0.7);
  expect(await tokens.get()).toBe('token 1');
  vi.advanceTimersByTime(LIFETIME_MS * 0.1);
  expect(await tokens.get()).toBe('token 2');
});

test('while the provider is down, the old token serves until it expires', async () => {
  const { issue, tokens } = setUp();
  await tokens.get();
  issue.mockRejectedValue(new Error('down'));
  vi.advanceTimersByTime(LIFETIME_MS - 1);
  expect(await tokens.get()).toBe('token 1');
  vi.advanceTimersByTime(1);
  await expect(tokens.get()).rejects.toThrow('down');
});

test('a refused token is replaced early, but not on every attempt', async () => {
  const { tokens } = setUp();
  await tokens.get();
  tokens.rejected();
  expect(await tokens.get()).toBe('token 1');
  vi.advanceTimersByTime(30_000);
  expect(await tokens.get()).toBe('token 2');
});
