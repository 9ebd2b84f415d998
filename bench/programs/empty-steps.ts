import { defineProgram } from 'wavemark';
import type { Figure } from './measure.ts';

const STEPS = 10_000_000;

export default defineProgram({
  init: () => ({ startedAtMs: performance.now() }),
  step: ({ step }) => (step === STEPS ? 'done' : undefined),
  finish: ({ state }): Figure[] => [['empty_step', ((performance.now() - state.startedAtMs) / STEPS) * 1e6, 'ns']],
});
