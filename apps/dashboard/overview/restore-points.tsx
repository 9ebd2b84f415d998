import { LifeBuoy } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Job } from '#libs/client';
import { useJobQuery } from '../api/queries.ts';
import { Empty } from '../ui/empty.tsx';
import { count, moment, orAbsent } from '../ui/format.ts';
import { Loaded } from '../ui/loaded.tsx';
import { Panel } from '../ui/panel.tsx';
import { jobPath, wavePath } from '../ui/paths.ts';
import { Pill } from '../ui/pill.tsx';
import { useHeld } from '../ui/use-held.ts';
import { WaveActions } from '../waves/wave-actions.tsx';
import styles from './overview.module.css';

const MOST_SHOWN = 30;

export function RestorePoints({ job: { id, head } }: { job: Job }): ReactNode {
  const query = useJobQuery(id, 'waves', ['restorable'], (client) =>
    client.waves(id, { status: 'committed', order: 'desc', limit: MOST_SHOWN }),
  );
  const [data, holder] = useHeld(query.data);
  return (
    <Panel
      title="Restore points"
      hint="Waves that hold the job's state"
      tools={data?.next && <Link href={`${jobPath(id)}/waves?status=committed`}>See all</Link>}
      flush
    >
      <Loaded query={{ ...query, data }}>
        {({ items }) =>
          items.length === 0 ? (
            <Empty icon={LifeBuoy} title="Nothing to go back to" />
          ) : (
            <ul className={styles.restorePoints} {...holder}>
              {items.map((wave) => (
                <li key={wave.wave}>
                  <div>
                    <Link href={wavePath(id, wave.wave)}>Wave {wave.wave}</Link>{' '}
                    {wave.wave === head?.wave && <Pill tone="good">Current</Pill>}
                    <small>
                      {moment(wave.openedAtMs)} · step {orAbsent(wave.step, count)} · branch {wave.branch}
                    </small>
                  </div>
                  <WaveActions job={id} wave={wave} />
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
    </Panel>
  );
}
