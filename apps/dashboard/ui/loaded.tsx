import { Button, Skeleton } from '@mantine/core';
import { CloudAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Empty } from './empty.tsx';

interface Props<Data> {
  query: { data: Data | undefined; error: Error | null; refetch: () => unknown };
  children: (data: Data) => ReactNode;
}

/** Shows a query's data, and keeps showing it while the control plane is away. */
export function Loaded<Data>({ query, children }: Props<Data>): ReactNode {
  if (query.data !== undefined) return children(query.data);
  if (!query.error) return <Skeleton height={120} opacity={0.4} aria-busy />;
  return (
    <Empty icon={CloudAlert} title="This could not be loaded">
      <p role="alert">{query.error.message}</p>
      <Button variant="default" size="xs" mt="sm" onClick={() => query.refetch()}>
        Try again
      </Button>
    </Empty>
  );
}
