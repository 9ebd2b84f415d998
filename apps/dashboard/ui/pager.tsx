import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { useQueryParams } from './query-params.ts';
import styles from './ui.module.css';

/** A button, and the change of URL that it makes, or null where there is no such page. */
export type Turn = [label: string, change: Record<string, string | null> | null];

/** For a list that can only be read forwards. */
export function forwardTurns(cursor: number | undefined, next: string | null): Turn[] {
  return [
    ['First', cursor === undefined ? null : { cursor: null }],
    ['Next', next === null ? null : { cursor: next }],
  ];
}

export function Pager({ turns }: { turns: Turn[] }): ReactNode {
  const [, change] = useQueryParams();
  if (turns.every(([, to]) => to === null)) return null;
  return (
    <div className={styles.pager}>
      {turns.map(([label, to]) => (
        <Button key={label} size="xs" variant="default" disabled={!to} onClick={() => change(to!, true)}>
          {label}
        </Button>
      ))}
    </div>
  );
}
