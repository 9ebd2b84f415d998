import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import styles from './ui.module.css';

interface Props {
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, children }: Props): ReactNode {
  return (
    <div className={styles.empty}>
      <Icon size={40} strokeWidth={1.75} />
      <strong>{title}</strong>
      {children && <div>{children}</div>}
    </div>
  );
}
