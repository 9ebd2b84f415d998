import type { ReactNode } from 'react';
import type { Wave } from '#libs/client';
import { Figures } from '../ui/figures.tsx';
import { bytes, count, duration, orAbsent } from '../ui/format.ts';

export function WaveFigures({ wave }: { wave: Wave }): ReactNode {
  return (
    <Figures
      figures={[
        ['Duration', orAbsent(wave.durationMs, duration), 'From warning to stored'],
        ['Pause', orAbsent(wave.pauseMs, duration), 'The longest of any rank'],
        ['Step', orAbsent(wave.step, count), wave.exact !== null && (wave.exact ? 'Exact' : 'Restores by replay')],
        ['State', orAbsent(wave.stateBytes, bytes), 'Of all ranks'],
        ['Stored', orAbsent(wave.storedBytes, bytes), 'New to the store'],
        ['Logged messages', orAbsent(wave.loggedMessages, count), 'Caught in flight'],
      ]}
    />
  );
}
