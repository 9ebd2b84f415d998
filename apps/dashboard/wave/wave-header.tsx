import { ActionIcon, Group } from '@mantine/core';
import { ChevronLeft, ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import type { Job, Wave } from '#libs/client';
import { dateAndTime } from '../ui/format.ts';
import { wavePath } from '../ui/paths.ts';
import { StatusPill } from '../ui/status-pill.tsx';
import { WaveActions } from '../waves/wave-actions.tsx';
import styles from './wave.module.css';

export function WaveHeader({ job, wave }: { job: Job; wave: Wave }): ReactNode {
  const [, navigate] = useLocation();
  const newest = job.openWave ?? job.lastWave ?? 0;
  const step = (label: string, to: number, icon: ReactNode): ReactNode => (
    <ActionIcon
      variant="default"
      size={30}
      aria-label={label}
      disabled={to < 1 || (to > wave.wave && to > newest)}
      onClick={() => navigate(wavePath(job.id, to))}
    >
      {icon}
    </ActionIcon>
  );
  return (
    <section className={styles.header} aria-label={`Wave ${wave.wave}`}>
      <h2>Wave {wave.wave}</h2>
      <StatusPill status={wave.status} />
      <small>
        {dateAndTime(wave.openedAtMs)} · branch {wave.branch} · attempt {wave.attempt}
        {wave.parent !== null && (
          <>
            {' · follows '}
            <Link href={wavePath(job.id, wave.parent)}>wave {wave.parent}</Link>
          </>
        )}
      </small>
      <Group gap={6} ml="auto">
        <WaveActions job={job.id} wave={wave} />
        {step('Previous wave', wave.wave - 1, <ChevronLeft size={16} />)}
        {step('Next wave', wave.wave + 1, <ChevronRight size={16} />)}
      </Group>
    </section>
  );
}
