import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import type { Job } from '#libs/client';
import { useAction } from '../api/action.ts';
import { ConfirmDialog } from '../ui/confirm-dialog.tsx';

export function DeleteDialog({ job, onClose }: { job: Job; onClose: () => void }): ReactNode {
  const [, navigate] = useLocation();
  const remove = useAction(
    async (client) => {
      await client.delete(job.id);
      navigate('/');
      return `Deleted ${job.name}.`;
    },
    { showsRefusal: true },
  );
  return (
    <ConfirmDialog title={`Delete ${job.name}?`} verb="Delete the job" isDangerous action={remove} onClose={onClose}>
      <p>Its result, output, logs and waves are removed, pinned ones too. This cannot be undone.</p>
    </ConfirmDialog>
  );
}
