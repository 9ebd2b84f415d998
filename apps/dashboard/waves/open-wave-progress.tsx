import type { ReactNode } from 'react';
import { useWave } from '../api/queries.ts';
import { Meter } from '../ui/meter.tsx';
import { describeWait, shareDone } from '../wave/stages.ts';

export function OpenWaveProgress({ job, wave }: { job: string; wave: number }): ReactNode {
  const { data } = useWave(job, wave);
  return (
    <>
      <small>{data?.waitingFor && describeWait(data.waitingFor)}</small>
      <Meter fraction={shareDone(data?.ranks ?? [])} />
    </>
  );
}
