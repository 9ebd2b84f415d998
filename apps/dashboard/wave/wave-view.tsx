import type { ReactNode } from 'react';
import type { Job } from '#libs/client';
import { useWave } from '../api/queries.ts';
import { Columns } from '../ui/columns.tsx';
import { capitalised } from '../ui/format.ts';
import { Loaded } from '../ui/loaded.tsx';
import { Notice } from '../ui/notice.tsx';
import { STATUS_TONES } from '../ui/tone.ts';
import { MarkerMatrix } from './marker-matrix.tsx';
import { MessagesPanel } from './messages-panel.tsx';
import { StageBars } from './stage-bars.tsx';
import { describeWait } from './stages.ts';
import { WaveFigures } from './wave-figures.tsx';
import { WaveHeader } from './wave-header.tsx';

export function WaveView({ job, number }: { job: Job; number: number }): ReactNode {
  return (
    <Loaded query={useWave(job.id, number)}>
      {(wave) => (
        <>
          <WaveHeader job={job} wave={wave} />
          {wave.waitingFor && <Notice tone="accent" title={describeWait(wave.waitingFor)} />}
          {wave.reason !== null && (
            <Notice tone={STATUS_TONES[wave.status]} title={capitalised(wave.status)}>
              {capitalised(wave.reason)}
            </Notice>
          )}
          {wave.status === 'expired' && (
            <Notice tone="idle" title="This wave has expired, so its state is gone. Pin a wave to keep it." />
          )}
          {wave.stateBytes !== null && <WaveFigures wave={wave} />}
          {wave.ranks.length > 0 && (
            <Columns>
              <StageBars wave={wave} />
              <MarkerMatrix size={job.size} ranks={wave.ranks} />
            </Columns>
          )}
          {wave.status === 'committed' && <MessagesPanel job={job.id} wave={number} />}
        </>
      )}
    </Loaded>
  );
}
