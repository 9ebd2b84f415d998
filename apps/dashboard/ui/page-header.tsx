import { useDocumentTitle } from '@mantine/hooks';
import type { ReactNode } from 'react';
import styles from './ui.module.css';

interface Props {
  title: string;
  badge?: ReactNode;
  subtitle?: ReactNode;
  children?: ReactNode;
}

export function PageHeader({ title, badge, subtitle, children }: Props): ReactNode {
  useDocumentTitle(`${title} · Wavemark`);
  return (
    <div className={styles.pageHeader}>
      <div>
        <div className={styles.tools}>
          <h1>{title}</h1>
          {badge}
        </div>
        <p>{subtitle}</p>
      </div>
      <div className={styles.tools}>{children}</div>
    </div>
  );
}
