import { expect, test } from 'vitest';
import { findStragglers } from './stragglers.ts';

test.each([
  ['in lockstep, the rank that never waits', { waits: [0.6, 0.02, 0.7, 0.6] }, [1]],
  ['one of two', { waits: [0.05, 0.5] }, [0]],
  ['nobody when all wait alike', { waits: [0.5, 0.6, 0.4] }, []],
  ['nobody when all compute', { waits: [0.1, 0, 0.2] }, []],
  ['no worker whose manager waits', { waits: [0.99, 0, 0.05, 0] }, []],
  ['with no waiting, the rank that steps slowly', { waits: [0, 0, 0], rates: [10, 4, 9] }, [1]],
  ['not a slow rank that waits for others', { waits: [0, 0.9, 0], rates: [10, 1, 9] }, []],
  ['a frozen rank, though it last said that it waited', { waits: [0.5, 0.5, 0.5], silences: [0, 0, 5000] }, [2]],
  ['nobody when all are silent', { waits: [0.5, 0.5], silences: [5000, 5000] }, []],
  ['nobody before there are measures', { waits: [0, null] }, []],
])('%s', (_, figures: { waits: (number | null)[]; rates?: number[]; silences?: number[] }, expected) => {
  const { waits, rates = [], silences = [] } = figures;
  const ranks = waits.map((waitingShare, rank) => ({
    rank,
    waitingShare,
    stepsPerSecond: rates[rank] ?? 10,
    silentMs: silences[rank] ?? 0,
  }));
  expect(findStragglers(ranks)).toEqual(expected);
});
