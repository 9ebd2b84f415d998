import type { ReactNode } from 'react';
import styles from './ui.module.css';

export function Legend({ entries }: { entries: [label: string, color: string][] }): ReactNode {
  return (
    <ul className={styles.legend} aria-label="Legend">
      {entries.map(([label, color]) => (
        <li key={label}>
          <span style={{ background: color }} />
          {label}
        </li>
      ))}
    </ul>
  );
}
