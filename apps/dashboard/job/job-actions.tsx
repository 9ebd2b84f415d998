import { Button } from '@mantine/core';
import { Ban, Pause, Play, Trash, Waves } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Job } from '#libs/client';
import { useAction } from '../api/action.ts';
import { CancelDialog } from './cancel-dialog.tsx';
import { DeleteDialog } from './delete-dialog.tsx';

export function JobActions({ job }: { job: Job }): ReactNode {
  const [asking, setAsking] = useState<'cancel' | 'delete'>();
  const wave = useAction(async (client) => `Taking wave ${(await client.takeWave(job.id)).wave}.`);
  const suspend = useAction((client) => client.suspend(job.id).then(() => 'Suspending the job.'));
  const resume = useAction((client) => client.resume(job.id).then(() => 'Resumed the job.'));
  const allowed = new Set(job.actions);
  const run = (action: typeof wave): object => ({ loading: action.isPending, onClick: () => action.mutate() });
  const close = (): void => setAsking(undefined);
  return (
    <>
      {allowed.has('wave') && (
        <Button leftSection={<Waves size={15} />} {...run(wave)}>
          Wave now
        </Button>
      )}
      {allowed.has('suspend') && (
        <Button variant="default" leftSection={<Pause size={15} />} {...run(suspend)}>
          Suspend
        </Button>
      )}
      {allowed.has('resume') && (
        <Button leftSection={<Play size={15} />} {...run(resume)}>
          Resume
        </Button>
      )}
      {allowed.has('cancel') && (
        <Button variant="default" leftSection={<Ban size={15} />} onClick={() => setAsking('cancel')}>
          Cancel
        </Button>
      )}
      {allowed.has('delete') && (
        <Button variant="default" leftSection={<Trash size={15} />} onClick={() => setAsking('delete')}>
          Delete
        </Button>
      )}
      {asking === 'cancel' && <CancelDialog job={job} onClose={close} />}
      {asking === 'delete' && <DeleteDialog job={job} onClose={close} />}
    </>
  );
}
