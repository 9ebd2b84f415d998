import type { ReactNode } from 'react';
import type { Job } from '#libs/client';
import { useAction } from '../api/action.ts';
import { ConfirmDialog } from '../ui/confirm-dialog.tsx';
import { duration } from '../ui/format.ts';

export function CancelDialog({ job, onClose }: { job: Job; onClose: () => void }): ReactNode {
  const cancel = useAction((client) => client.cancel(job.id).then(() => 'Cancelled the job.'), { showsRefusal: true });
  return (
    <ConfirmDialog title={`Cancel ${job.name}?`} verb="Cancel the job" isDangerous action={cancel} onClose={onClose}>
      {job.atRisk && <p>It stops at once, and {duration(job.atRisk.ms)} of unsaved work is lost.</p>}
      <p>A cancelled job cannot be resumed. Its waves, logs and output stay, and it can be restarted from a wave.</p>
    </ConfirmDialog>
  );
}
