import type { ReactNode } from 'react';
import type { Tone } from './tone.ts';
import styles from './ui.module.css';

/** A picture of a figure that is written beside it. */
export function Meter({ fraction, tone = 'accent' }: { fraction: number; tone?: Tone }): ReactNode {
  return (
    <span className={styles.meter} data-tone={tone} aria-hidden>
      <span style={{ width: `${fraction * 100}%` }} />
    </span>
  );
}
