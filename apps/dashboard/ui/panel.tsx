import { type ReactNode, useId } from 'react';
import styles from './ui.module.css';

interface Props {
  title: string;
  hint?: ReactNode;
  tools?: ReactNode;
  /** Lets a table reach the panel's edges. */
  flush?: boolean;
  children: ReactNode;
}

export function Panel({ title, hint, tools, flush, children }: Props): ReactNode {
  const id = useId();
  return (
    <section className={styles.panel} aria-labelledby={id}>
      <header>
        <div>
          <h2 id={id}>{title}</h2>
          {hint && <small>{hint}</small>}
        </div>
        {tools && <div className={styles.tools}>{tools}</div>}
      </header>
      <div className={flush ? undefined : styles.body}>{children}</div>
    </section>
  );
}
