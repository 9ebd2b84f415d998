import { type ReactNode, useMemo } from 'react';
import type { WarnState } from '#libs/client';
import { Legend } from '../ui/legend.tsx';
import { type Cell, Matrix } from '../ui/matrix.tsx';
import { Panel } from '../ui/panel.tsx';

function cellsOf({ rank, markersFrom, markersAwaited }: WarnState): Cell[] {
  const cell = (token: string, strength: number) => (column: number) => ({ row: rank, column, token, strength });
  return [...markersFrom.map(cell('good-mark', 0.7)), ...markersAwaited.map(cell('warn-mark', 1))];
}

export function MarkerMatrix({ size, ranks }: { size: number; ranks: WarnState[] }): ReactNode {
  const cells = useMemo(() => ranks.flatMap(cellsOf), [ranks]);
  const awaited = ranks.reduce((sum, { markersAwaited }) => sum + markersAwaited.length, 0);
  const describe = (row: number, column: number): string => {
    const state = ranks.find(({ rank }) => rank === row);
    if (state?.markersFrom.includes(column)) return `Rank ${row} has the marker of rank ${column}.`;
    if (state?.markersAwaited.includes(column)) return `Rank ${row} awaits the marker of rank ${column}.`;
    return `Rank ${row} neither has nor awaits a marker of rank ${column}.`;
  };
  return (
    <Panel title="Markers" hint="A marker ends the logging of its channel">
      <Matrix
        label={`Markers: ${cells.length - awaited} arrived, ${awaited} awaited`}
        size={size}
        rowsAre="At rank"
        columnsAre="Marker from rank"
        cells={cells}
        describe={describe}
      />
      <Legend
        entries={[
          ['Arrived', 'var(--good-mark)'],
          ['Awaited', 'var(--warn-mark)'],
          ['Neither', 'var(--idle-tint)'],
        ]}
      />
    </Panel>
  );
}
