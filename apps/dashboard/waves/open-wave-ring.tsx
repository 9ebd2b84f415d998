import type { ReactNode } from 'react';
import { useWave } from '../api/queries.ts';
import { shareDone } from '../wave/stages.ts';

export function OpenWaveRing({ job, wave }: { job: string; wave: number }): ReactNode {
  const share = shareDone(useWave(job, wave).data?.ranks ?? []);
  return (
    <span
      data-shape="open"
      style={{ background: `conic-gradient(var(--tone-mark) ${share}turn, var(--tone-tint) 0)` }}
    />
  );
}
