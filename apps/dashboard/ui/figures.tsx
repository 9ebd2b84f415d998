import type { ReactNode } from 'react';
import styles from './ui.module.css';

export type Figure = [label: string, value: ReactNode, note?: ReactNode];

/** A strip of headline figures. */
export function Figures({ figures }: { figures: Figure[] }): ReactNode {
  return (
    <dl className={styles.figures}>
      {figures.map(([label, value, note]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>
            {value}
            {note && <small>{note}</small>}
          </dd>
        </div>
      ))}
    </dl>
  );
}
