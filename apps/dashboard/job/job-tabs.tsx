import { useHotkeys } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { capitalised } from '../ui/format.ts';
import { jobPath } from '../ui/paths.ts';
import styles from './job-tabs.module.css';

const TABS = ['', 'ranks', 'waves', 'logs', 'output', 'details'];

export function JobTabs({ job }: { job: string }): ReactNode {
  const [path, navigate] = useLocation();
  const current = path.split('/')[3] ?? '';
  const pathOf = (tab: string): string => jobPath(job) + (tab && `/${tab}`);
  useHotkeys(TABS.map((tab, index) => [String(index + 1), () => navigate(pathOf(tab))]));
  return (
    <nav className={styles.tabs} aria-label="Job">
      {TABS.map((tab, index) => (
        <Link
          key={tab}
          href={pathOf(tab)}
          aria-current={tab === current ? 'page' : undefined}
          aria-keyshortcuts={String(index + 1)}
        >
          {capitalised(tab || 'overview')}
        </Link>
      ))}
    </nav>
  );
}
