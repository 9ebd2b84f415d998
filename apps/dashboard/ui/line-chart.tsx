import { useElementSize } from '@mantine/hooks';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import Plot from 'uplot';
import { type Palette, usePalette } from '../theme/use-palette.ts';
import { axisTick, dayOfYear, moment, reading, timeOfDay } from './format.ts';
import styles from './line-chart.module.css';

interface Props {
  title: string;
  timesMs: number[];
  values: (number | null)[];
}

const HEIGHT_PIXELS = 140;
const Y_AXIS_PIXELS = 56;
const DAY_MS = 86_400_000;

function options(width: number, palette: Palette, onPoint: (index?: number | null) => void): Plot.Options {
  const axis = { stroke: palette('text-soft'), font: '11px Inter, sans-serif', ticks: { show: false } };
  const times: Plot.Axis.DynamicValues = (plot, ticks, _axis, _space, strideMs) =>
    // A label at the very edge would be cut off.
    ticks.map((atMs) =>
      plot.valToPos(atMs, 'x') > width - Y_AXIS_PIXELS - 26 ? null : (strideMs < DAY_MS ? timeOfDay : dayOfYear)(atMs),
    );
  return {
    width,
    height: HEIGHT_PIXELS,
    ms: 1,
    padding: [8, 0, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false } },
    hooks: { setCursor: [({ cursor }) => onPoint(cursor.idx)] },
    series: [
      {},
      { stroke: palette('accent-mark'), fill: `${palette('accent-mark')}1a`, width: 1.75, points: { show: false } },
    ],
    axes: [
      { ...axis, size: 24, space: 90, grid: { show: false }, values: times },
      {
        ...axis,
        size: Y_AXIS_PIXELS,
        grid: { stroke: palette('line'), width: 1 },
        values: (_, ticks) => ticks.map(axisTick),
      },
    ],
  };
}

export function LineChart({ title, timesMs, values }: Props): ReactNode {
  const { ref, width } = useElementSize();
  const palette = usePalette();
  const host = useRef<HTMLDivElement>(null);
  const [plot, setPlot] = useState<Plot>();
  const [pointed, setPointed] = useState<number | null>();
  useEffect(() => {
    if (width === 0) return undefined;
    const created = new Plot(options(width, palette, setPointed), [[], []], host.current!);
    setPlot(created);
    return () => created.destroy();
  }, [width, palette]);
  useEffect(() => plot?.setData([timesMs, values]), [plot, timesMs, values]);

  const shown = pointed ?? values.findLastIndex((value) => value !== null);
  const value = values[shown] ?? null;
  return (
    <figure ref={ref} className={styles.chart}>
      <figcaption>
        <span>{title}</span>
        {value !== null && (
          <span>
            {reading(value)} <small>at {moment(timesMs[shown])}</small>
          </span>
        )}
      </figcaption>
      <div ref={host} role="img" aria-label={`Chart of ${title}`} style={{ height: HEIGHT_PIXELS }} />
    </figure>
  );
}
