import { describe, expect, it } from 'vitest';
import type { Expectation } from './scenario';
import { type Answer, scoreAnswers } from './score-answers';

type Said = Omit<Answer, 'at'>;

const CALM: Said = { verdict: 'healthy', findings: [] };
const gcOn = (broker: number): Said => ({
  verdict: 'slow',
  findings: [{ kind: 'gc-pressure', severity: 'warning', subject: { broker } }],
});
const GC: Expectation = { verdict: 'slow', cause: { kind: 'gc-pressure', broker: 2 } };
const HARMLESS: Expectation = { verdict: 'healthy', cause: null };

/** One answer every 10 s. The fault starts at 5 s and shows at 6 s. */
const score = (expected: Expectation, ...said: Said[]) =>
  scoreAnswers(
    {
      name: 'test',
      dialect: 'brakelight',
      strength: null,
      expected,
      startedAt: 5000,
      showedAt: 6000,
    },
    said.map((answer, index) => ({ ...answer, at: index * 10_000 })),
  );

describe('scoreAnswers', () => {
  it('counts from the showing to the answer that stays right', () => {
    expect(score(GC, CALM, gcOn(2), CALM, gcOn(2))).toMatchObject({
      secondsToDetect: 24,
      misses: [],
    });
  });

  it('fails a late answer', () => {
    expect(score(GC, CALM, CALM, CALM, CALM, gcOn(2)).misses).toEqual(['found only after 34 s']);
  });

  it('fails the right cause on the wrong broker', () => {
    expect(score(GC, CALM, gcOn(1))).toMatchObject({
      secondsToDetect: null,
      misses: ['ends on slow (gc-pressure on 1)'],
    });
  });

  it('fails an answer that lacks the second finding', () => {
    const expected: Expectation = { ...GC, alongside: { kind: 'client-throttled' } };
    expect(score(expected, CALM, gcOn(2)).misses).toHaveLength(1);
  });

  it('fails an alarm before the fault, or anywhere in a harmless case', () => {
    expect(score(GC, gcOn(2), gcOn(2)).misses[0]).toMatch(/^false alarm at poll 0/);
    expect(score(HARMLESS, CALM, gcOn(2), CALM).misses[0]).toMatch(/^false alarm at poll 1/);
  });

  it('does not take "unknown" for a pass', () => {
    expect(score(HARMLESS, { verdict: 'unknown', findings: [] }).misses).toEqual([
      'ends on unknown',
    ]);
  });
});
