import type { ReactNode } from 'react';
import { capitalised } from './format.ts';
import { Pill } from './pill.tsx';
import { type Status, STATUS_TONES } from './tone.ts';
import styles from './ui.module.css';

export function StatusPill({ status }: { status: Status }): ReactNode {
  return (
    <Pill tone={STATUS_TONES[status]}>
      <span className={styles.dot} />
      {capitalised(status)}
    </Pill>
  );
}
