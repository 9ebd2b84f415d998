import type { ReactNode } from 'react';
import { useJobQuery } from '../api/queries.ts';
import { Loaded } from '../ui/loaded.tsx';
import { Panel } from '../ui/panel.tsx';
import styles from './overview.module.css';

const MOST_CHARACTERS = 20_000;

export function ResultPanel({ job }: { job: string }): ReactNode {
  const result = useJobQuery(job, 'pulse', ['result'], (client) => client.result(job));
  const isCut = (result.data?.length ?? 0) > MOST_CHARACTERS;
  return (
    <Panel title="Result" hint={isCut && 'Only its beginning is shown. The REST API gives all of it.'}>
      <Loaded query={result}>
        {(text) => (
          <pre className={styles.result} tabIndex={0}>
            {text.slice(0, MOST_CHARACTERS)}
          </pre>
        )}
      </Loaded>
    </Panel>
  );
}
