import { Compass } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { Empty } from './empty.tsx';

export function NotFound({ title }: { title: string }): ReactNode {
  return (
    <Empty icon={Compass} title={title}>
      <Link href="/">See all jobs</Link>
    </Empty>
  );
}
