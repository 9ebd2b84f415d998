import { Eye, Radio, WifiOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useIdentity } from '../api/queries.ts';
import { Pill } from '../ui/pill.tsx';
import { AccountMenu } from './account-menu.tsx';
import styles from './shell.module.css';
import { ThemeToggle } from './theme-toggle.tsx';

export function TopBar({ isStale }: { isStale: boolean }): ReactNode {
  const role = useIdentity()?.role;
  return (
    <header className={styles.topBar}>
      <a href="#content" className={styles.skip}>
        Skip to content
      </a>
      <nav aria-label="Site">
        <Link href="/" className={styles.brand}>
          <img src="/favicon.svg" alt="" width={26} height={26} />
          Wavemark
        </Link>
        <Link href="/">Jobs</Link>
        <a href="/api/docs">API</a>
      </nav>
      {role === 'viewer' && (
        <Pill tone="idle">
          <Eye size={13} /> View only
        </Pill>
      )}
      <Pill tone={isStale ? 'bad' : 'good'}>
        {isStale ? <WifiOff size={13} /> : <Radio size={13} />}
        {isStale ? 'Stale' : 'Live'}
      </Pill>
      <ThemeToggle />
      <AccountMenu />
    </header>
  );
}
