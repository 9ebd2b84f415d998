import { Ban, Check, Ellipsis, GitBranch, type LucideIcon, Pause, Pin, Play, RotateCcw, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Attempt, Wave } from '#libs/client';
import { count, moment } from '../ui/format.ts';
import { jobPath, wavePath } from '../ui/paths.ts';
import { STATUS_TONES, type Tone } from '../ui/tone.ts';
import { describeOrigin } from './attempt-words.ts';
import { OpenWaveRing } from './open-wave-ring.tsx';
import type { Mark } from './timeline-layout.ts';
import styles from './timeline.module.css';

interface Look {
  href: string;
  tone: Tone;
  shape: 'dot' | 'ring' | 'badge';
  icon?: LucideIcon;
  label: string;
  description: string;
}

const CAUSE_ICONS: Record<Attempt['cause'], LucideIcon> = {
  start: Play,
  resume: Play,
  recovery: RotateCcw,
  restart: GitBranch,
};
const END_ICONS: Partial<Record<Attempt['status'], LucideIcon>> = { failed: X, succeeded: Check, cancelled: Ban };

function waveLook(job: string, { wave, status, pinned, openedAtMs, reason }: Wave): Look {
  return {
    href: wavePath(job, wave),
    tone: STATUS_TONES[status],
    shape: pinned ? 'badge' : status === 'committed' ? 'dot' : 'ring',
    icon: pinned ? Pin : undefined,
    label: String(wave),
    description: `Wave ${wave}, ${status}, opened at ${moment(openedAtMs)}${reason ? `: ${reason}` : ''}`,
  };
}

function lookOf(job: string, mark: Mark): Look {
  if (mark.kind === 'wave') return waveLook(job, mark.wave);
  if (mark.kind === 'fold') {
    return {
      href: `${jobPath(job)}/waves?before=${mark.last + 1}`,
      tone: 'idle',
      shape: 'badge',
      icon: Ellipsis,
      label: `×${count(mark.last - mark.first + 1)}`,
      description: `Waves ${mark.first} to ${mark.last}, expired`,
    };
  }
  const { attempt, cause, status, reason } = mark.attempt;
  const common = { href: `${jobPath(job)}/logs?attempt=${attempt}`, shape: 'badge' } as const;
  if (mark.kind === 'start') {
    const description = `Attempt ${attempt}: ${describeOrigin(mark.attempt)}`;
    return { ...common, tone: 'accent', icon: CAUSE_ICONS[cause], label: `#${attempt}`, description };
  }
  const description = `Attempt ${attempt} ${status}${reason ? `: ${reason}` : ''}`;
  const label = { failed: 'failed', succeeded: 'done' }[status as string] ?? 'stop';
  return { ...common, tone: STATUS_TONES[status], icon: END_ICONS[status] ?? Pause, label, description };
}

/** The tables beside the timeline hold the same links, so these are left out of the tab order. */
export function TimelineMark({ job, mark }: { job: string; mark: Mark }): ReactNode {
  const { href, tone, shape, icon: Icon, label, description } = lookOf(job, mark);
  return (
    <Link
      href={href}
      className={styles.mark}
      data-tone={tone}
      title={description}
      aria-label={description}
      tabIndex={-1}
    >
      {mark.kind === 'wave' && mark.wave.status === 'running' ? (
        <OpenWaveRing job={job} wave={mark.wave.wave} />
      ) : (
        <span data-shape={shape}>{Icon && <Icon size={12} strokeWidth={2.5} />}</span>
      )}
      {label}
    </Link>
  );
}
