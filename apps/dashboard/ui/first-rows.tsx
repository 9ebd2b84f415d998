import { Button } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { count } from './format.ts';
import styles from './ui.module.css';

interface Props<Row> {
  rows: Row[];
  most: number;
  children: (shown: Row[]) => ReactNode;
}

/** Holds back the tail of a long, sorted list until it is asked for. */
export function FirstRows<Row>({ rows, most, children }: Props<Row>): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  return (
    <>
      {children(showsAll ? rows : rows.slice(0, most))}
      {rows.length > most && (
        <div className={styles.pager}>
          <Button size="xs" variant="default" onClick={() => setShowsAll(!showsAll)}>
            {showsAll ? `Show the first ${most}` : `Show all ${count(rows.length)}`}
          </Button>
        </div>
      )}
    </>
  );
}
