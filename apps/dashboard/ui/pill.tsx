import type { ReactNode } from 'react';
import type { Tone } from './tone.ts';
import styles from './ui.module.css';

export function Pill({ tone, children }: { tone: Tone; children: ReactNode }): ReactNode {
  return (
    <span className={styles.pill} data-tone={tone}>
      {children}
    </span>
  );
}
