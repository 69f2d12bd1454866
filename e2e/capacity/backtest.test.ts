import { describe, expect, it } from 'vitest';
import { backtest } from './backtest';
import { seededHistory, SHAPES } from './histories';

const SEEDS = 25;
const shapesThat = (reach) =>
  Object.keys(SHAPES).filter((shape) => (seededHistory(shape, 0).trueDays !== null) === reach);

describe('30 days before the true date', () => {
  it.each(shapesThat(true))('%s: within 20%, and nearer than a straight line', (shape) => {
    const { brakelight, straightLine } = backtest(shape, SEEDS);
    expect(brakelight.medianError).toBeLessThan(0.2);
    expect(brakelight.medianError).toBeLessThan(straightLine.medianError);
  });
});

describe('a history that never reaches its limit', () => {
  it.each(shapesThat(false))('%s: no date', (shape) => {
    expect(backtest(shape, SEEDS).brakelight.dated).toBe(0);
  });
});
