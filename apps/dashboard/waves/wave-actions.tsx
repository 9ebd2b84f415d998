import { ActionIcon, Button, Group } from '@mantine/core';
import { Pin, RotateCcw } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Wave } from '#libs/client';
import { useAction } from '../api/action.ts';
import { useIsOperator } from '../api/queries.ts';
import { Pill } from '../ui/pill.tsx';
import { useQueryParams } from '../ui/query-params.ts';

export function WaveActions({ job, wave: { wave, status, pinned } }: { job: string; wave: Wave }): ReactNode {
  const isOperator = useIsOperator();
  const [, change] = useQueryParams();
  const pin = useAction(async (client) => {
    await client.pinWave(job, wave, !pinned);
    return pinned ? `Unpinned wave ${wave}.` : `Pinned wave ${wave}. It will not expire.`;
  });
  if (status !== 'committed') return null;
  if (!isOperator) return pinned && <Pill tone="idle">Pinned</Pill>;
  return (
    <Group gap={6} wrap="nowrap" justify="flex-end">
      <ActionIcon
        variant={pinned ? 'filled' : 'default'}
        size={30}
        aria-label={`Pin wave ${wave}`}
        aria-pressed={pinned}
        title={pinned ? 'Unpin' : 'Pin, so that it never expires'}
        onClick={() => pin.mutate()}
      >
        <Pin size={14} />
      </ActionIcon>
      <Button
        size="xs"
        variant="default"
        leftSection={<RotateCcw size={13} />}
        aria-label={`Restart from wave ${wave}`}
        onClick={() => change({ restart: String(wave) })}
      >
        Restart
      </Button>
    </Group>
  );
}
