import type { ReactNode } from 'react';
import styles from './ui.module.css';

/** A wide panel and a narrow one side by side, or stacked in a narrow window. */
export function Columns({ children }: { children: ReactNode }): ReactNode {
  return <div className={styles.columns}>{children}</div>;
}
