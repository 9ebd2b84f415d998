import { Button } from '@mantine/core';
import { ArrowDownToLine } from 'lucide-react';
import { type ReactNode, useLayoutEffect, useRef, useState } from 'react';
import styles from './streams.module.css';
import type { Entry } from './use-stream.ts';

const NEAR_END_PIXELS = 24;

interface Props<Item> {
  label: string;
  items: Item[];
  line: (item: Item) => ReactNode;
  startsAtTop: boolean;
}

/** Follows the newest line, and stands still while the reader is scrolled away from it. */
export function Lines<Item extends Entry>({ label, items, line, startsAtTop }: Props<Item>): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const [held, setHeld] = useState<Item[]>();
  useLayoutEffect(() => {
    if (!held && !startsAtTop) scroller.current!.scrollTop = scroller.current!.scrollHeight;
  }, [items, held, startsAtTop]);
  return (
    <div className={styles.frame}>
      <div
        ref={scroller}
        className={styles.lines}
        role="log"
        aria-live="off"
        aria-label={label}
        tabIndex={0}
        onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) =>
          setHeld(scrollHeight - scrollTop - clientHeight < NEAR_END_PIXELS ? undefined : (held ?? items))
        }
      >
        {(held ?? items).map((item) => (
          <div key={item.id}>{line(item)}</div>
        ))}
      </div>
      {held && !startsAtTop && (
        <Button
          className={styles.resume}
          size="xs"
          leftSection={<ArrowDownToLine size={14} />}
          onClick={() => setHeld(undefined)}
        >
          To the end
        </Button>
      )}
    </div>
  );
}
