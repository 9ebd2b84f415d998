import { clamp, useElementSize } from '@mantine/hooks';
import { type ReactNode, useLayoutEffect, useMemo, useRef } from 'react';
import type { Attempt, Wave } from '#libs/client';
import { layOut, type Mark } from './timeline-layout.ts';
import { TimelineMark } from './timeline-mark.tsx';
import styles from './timeline.module.css';

const NARROWEST_COLUMN_PIXELS = 46;
const WIDEST_COLUMN_PIXELS = 72;
const LANE_PIXELS = 62;
const LABELS_PIXELS = 68;
const RAIL_PIXELS = 30;

const y = ({ lane }: Mark): number => lane * LANE_PIXELS + RAIL_PIXELS;

/** An arch within a branch, and a drop to the lane of a new one. */
function restorePath(from: Mark, to: Mark, x: (mark: Mark) => number): string {
  const [start, end] = [`M${x(from)} ${y(from)}`, `${x(to)} ${y(to)}`];
  if (from.lane === to.lane) return `${start}C${x(from)} ${y(from) - 34} ${x(to)} ${y(to) - 34} ${end}`;
  const bend = NARROWEST_COLUMN_PIXELS / 2;
  return `${start}q${bend} 4 ${bend} 24V${y(to) - 16}q0 16 16 16L${end}`;
}

interface Props {
  job: string;
  /** Oldest first, as are the waves. */
  attempts: Attempt[];
  waves: Wave[];
}

export function Timeline({ job, attempts, waves }: Props): ReactNode {
  const { marks, branches, runs, restores } = useMemo(() => layOut(attempts, waves), [attempts, waves]);
  const { ref: frame, width } = useElementSize();
  const scroller = useRef<HTMLDivElement>(null);
  const isAtEnd = useRef(true);
  useLayoutEffect(() => {
    if (isAtEnd.current) scroller.current!.scrollLeft = scroller.current!.scrollWidth;
  }, [marks, width]);

  const pitch = clamp((width - LABELS_PIXELS) / marks.length, NARROWEST_COLUMN_PIXELS, WIDEST_COLUMN_PIXELS);
  const x = ({ column }: Mark): number => (column + 0.5) * pitch;
  const size = { width: Math.floor(marks.length * pitch), height: branches.length * LANE_PIXELS + 6 };
  return (
    <div ref={frame} className={styles.timeline}>
      <ul className={styles.branches} aria-label="Branches" style={{ width: LABELS_PIXELS }}>
        {branches.map((branch) => (
          <li key={branch} style={{ height: LANE_PIXELS }}>
            Branch {branch}
          </li>
        ))}
      </ul>
      <div
        ref={scroller}
        className={styles.scroller}
        role="group"
        aria-label="Timeline of waves and attempts"
        tabIndex={0}
        onScroll={({ currentTarget: { scrollLeft, scrollWidth, clientWidth } }) => {
          isAtEnd.current = scrollWidth - scrollLeft - clientWidth < pitch;
        }}
      >
        <svg {...size} aria-hidden>
          {runs.map(([from, to]) => (
            <path key={from.key} className={styles.run} d={`M${x(from)} ${y(from)}H${x(to)}`} />
          ))}
          {restores.map(([from, to]) => (
            <path key={to.key} className={styles.restore} d={restorePath(from, to, x)} />
          ))}
        </svg>
        {marks.map((mark) => (
          <div key={mark.key} className={styles.place} style={{ left: x(mark), top: y(mark) }}>
            <TimelineMark job={job} mark={mark} />
          </div>
        ))}
      </div>
    </div>
  );
}
