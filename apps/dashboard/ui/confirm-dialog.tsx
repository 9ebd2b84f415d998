import { Button, Group, Modal, Stack } from '@mantine/core';
import type { UseMutationResult } from '@tanstack/react-query';
import { type ReactNode, useEffect, useState } from 'react';
import { Notice } from './notice.tsx';

interface Props {
  title: string;
  /** The button's words. Without them there is nothing to confirm. */
  verb: string | undefined;
  isDangerous?: boolean;
  action: UseMutationResult<string, Error, void>;
  onClose: () => void;
  children: ReactNode;
}

export function ConfirmDialog({ title, verb, isDangerous, action, onClose, children }: Props): ReactNode {
  // Mantine gives the focus back only if the dialog stays mounted.
  const [opener] = useState(document.activeElement as HTMLElement | null);
  useEffect(() => () => opener?.focus(), [opener]);
  return (
    <Modal opened title={title} size={560} onClose={onClose}>
      <Stack>
        {children}
        {action.error && <Notice tone="bad" title={action.error.message} />}
        <Group justify="flex-end" gap="xs">
          <Button variant="default" data-autofocus onClick={onClose}>
            Go back
          </Button>
          {verb && (
            <Button
              color={isDangerous ? 'red' : undefined}
              loading={action.isPending}
              onClick={() => action.mutate(undefined, { onSuccess: onClose })}
            >
              {verb}
            </Button>
          )}
        </Group>
      </Stack>
    </Modal>
  );
}
