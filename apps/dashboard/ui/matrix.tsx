import { type KeyboardEvent, type PointerEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import { type Palette, usePalette } from '../theme/use-palette.ts';
import styles from './matrix.module.css';

export interface Cell {
  row: number;
  column: number;
  /** The name of a colour in tokens.css. */
  token: string;
  strength: number;
}

interface Props {
  label: string;
  size: number;
  ranksPerCell?: number;
  rowsAre: string;
  columnsAre: string;
  cells: Cell[];
  describe: (row: number, column: number) => string;
}

const SIDE_PIXELS = 768;
const MOST_TICKS = 8;
const MOST_RANKS_WITH_GAPS = 48;
const MOVES: Record<string, [rows: number, columns: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

function paint(canvas: HTMLCanvasElement, size: number, cells: Cell[], palette: Palette): void {
  const pitch = Math.ceil(SIDE_PIXELS / size);
  canvas.width = canvas.height = pitch * size;
  const context = canvas.getContext('2d')!;
  context.fillStyle = palette('idle-tint');
  context.fillRect(0, 0, canvas.width, canvas.height);
  for (const [token, group] of Map.groupBy(cells, (cell) => cell.token)) {
    context.fillStyle = palette(token);
    for (const { row, column, strength } of group) {
      context.globalAlpha = strength;
      context.fillRect(column * pitch, row * pitch, pitch, pitch);
    }
  }
  for (let line = 1; line < size && size <= MOST_RANKS_WITH_GAPS; line++) {
    context.clearRect(line * pitch - 2, 0, 4, canvas.height);
    context.clearRect(0, line * pitch - 2, canvas.width, 4);
  }
}

/** Ranks against ranks. It is a canvas, because 256 ranks make 65,536 cells. */
export function Matrix({ label, size, ranksPerCell = 1, rowsAre, columnsAre, cells, describe }: Props): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const palette = usePalette();
  const [chosen, setChosen] = useState<[row: number, column: number]>();
  useEffect(() => paint(canvas.current!, size, cells, palette), [size, cells, palette]);

  const within = (place: number): number => Math.max(0, Math.min(size - 1, Math.floor(place)));
  const point = ({ currentTarget, clientX, clientY }: PointerEvent): void => {
    const { left, top, width } = currentTarget.getBoundingClientRect();
    setChosen([within(((clientY - top) / width) * size), within(((clientX - left) / width) * size)]);
  };
  const move = (event: KeyboardEvent): void => {
    const by = MOVES[event.key];
    if (!by) return;
    event.preventDefault();
    setChosen(chosen ? [within(chosen[0] + by[0]), within(chosen[1] + by[1])] : [0, 0]);
  };

  const at = (place: number): string => `${(place / size) * 100}%`;
  const stride = Math.ceil(size / MOST_TICKS);
  const ticks = Array.from({ length: Math.ceil(size / stride) }, (_, index) => index * stride);
  const axis = (side: 'left' | 'top'): ReactNode =>
    ticks.map((cell) => (
      <span key={cell} style={{ [side]: at(cell + 0.5) }}>
        {cell * ranksPerCell}
      </span>
    ));
  return (
    <figure className={styles.matrix}>
      <small className={styles.columnsAre}>{columnsAre}</small>
      <small className={styles.rowsAre}>{rowsAre}</small>
      <div className={styles.columnTicks} aria-hidden>
        {axis('left')}
      </div>
      <div className={styles.rowTicks} aria-hidden>
        {axis('top')}
      </div>
      <div className={styles.grid}>
        <canvas
          ref={canvas}
          role="img"
          aria-label={label}
          tabIndex={0}
          onPointerMove={point}
          onPointerLeave={() => setChosen(undefined)}
          onKeyDown={move}
        />
        {chosen && <span style={{ top: at(chosen[0]), left: at(chosen[1]), width: at(1), height: at(1) }} />}
      </div>
      <figcaption aria-live="polite">
        <small>{chosen ? describe(...chosen) : 'Point at a cell, or use the arrow keys.'}</small>
      </figcaption>
    </figure>
  );
}
