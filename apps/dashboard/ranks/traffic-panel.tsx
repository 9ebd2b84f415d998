import { type ReactNode, useMemo } from 'react';
import type { Job, Traffic } from '#libs/client';
import { useJobQuery } from '../api/queries.ts';
import { bytes, plural } from '../ui/format.ts';
import { Loaded } from '../ui/loaded.tsx';
import { type Cell, Matrix } from '../ui/matrix.tsx';
import { Panel } from '../ui/panel.tsx';

const SIDE = 128;
/** The faintest cell can still be told from an empty one. */
const LEAST_STRENGTH = 0.15;

function heatOf(traffic: Traffic | undefined): { cells: Cell[]; mostBytes: number } {
  const rows = traffic?.bytes ?? [];
  const mostBytes = Math.max(0, ...rows.map((row) => Math.max(...row)));
  const strength = (sent: number): number => LEAST_STRENGTH + (1 - LEAST_STRENGTH) * Math.sqrt(sent / mostBytes);
  const cells = rows.flatMap((sentTo, row) =>
    sentTo.flatMap((sent, column) => (sent ? [{ row, column, token: 'accent-mark', strength: strength(sent) }] : [])),
  );
  return { cells, mostBytes };
}

export function TrafficPanel({ job: { id, size } }: { job: Job }): ReactNode {
  const query = useJobQuery(id, 'pulse', ['traffic'], (client) => client.traffic(id, { side: SIDE }));
  const { cells, mostBytes } = useMemo(() => heatOf(query.data), [query.data]);
  return (
    <Panel title="Traffic" hint={`In this attempt. The strongest cell is ${bytes(mostBytes)}`}>
      <Loaded query={query}>
        {({ ranksPerCell, bytes: sent, messages }) => {
          const name = (cell: number): string =>
            ranksPerCell === 1 ? `${cell}` : `${cell * ranksPerCell}–${Math.min(size, (cell + 1) * ranksPerCell) - 1}`;
          return (
            <Matrix
              label="Bytes sent from each rank to each other"
              size={sent.length}
              ranksPerCell={ranksPerCell}
              rowsAre="From rank"
              columnsAre="To rank"
              cells={cells}
              describe={(from, to) =>
                `${name(from)} to ${name(to)}: ${bytes(sent[from][to])} in ${plural(messages[from][to], 'message')}`
              }
            />
          );
        }}
      </Loaded>
    </Panel>
  );
}
