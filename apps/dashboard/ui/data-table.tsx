import { UnstyledButton } from '@mantine/core';
import { ArrowDown, ArrowUp } from 'lucide-react';
import type { Key, ReactNode } from 'react';
import styles from './data-table.module.css';
import type { Tone } from './tone.ts';

export interface Column<Row> {
  title: string;
  cell: (row: Row) => ReactNode;
  /** `number` and `actions` are set to the right, `prose` wraps, and `chart` takes the spare width. */
  kind?: 'number' | 'prose' | 'chart' | 'actions';
  order?: { direction: 'ascending' | 'descending' | undefined; toggle: () => void };
}

interface Props<Row> {
  label: string;
  columns: Column<Row>[];
  rows: readonly Row[];
  keyOf: (row: Row) => Key;
  toneOf?: (row: Row) => Tone | undefined;
}

export function DataTable<Row>({ label, columns, rows, keyOf, toneOf }: Props<Row>): ReactNode {
  return (
    <div className={styles.scroller} tabIndex={0} role="group" aria-label={label}>
      <table className={styles.table} aria-label={label}>
        <thead>
          <tr>
            {columns.map(({ title, kind, order }) => (
              <th key={title} scope="col" data-kind={kind} aria-sort={order?.direction}>
                {order ? (
                  <UnstyledButton onClick={order.toggle}>
                    {title}
                    {order.direction === 'ascending' && <ArrowUp size={12} />}
                    {order.direction === 'descending' && <ArrowDown size={12} />}
                  </UnstyledButton>
                ) : (
                  <span>{title}</span>
                )}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={keyOf(row)} data-tone={toneOf?.(row)}>
              {columns.map(({ title, kind, cell }) => (
                <td key={title} data-kind={kind}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
