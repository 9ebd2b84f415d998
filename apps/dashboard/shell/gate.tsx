import { QueryClientProvider } from '@tanstack/react-query';
import { type ReactNode, useMemo } from 'react';
import { useCredentials } from '../api/credentials.ts';
import { openSession, SessionContext } from '../api/session.ts';
import { Toasts } from '../ui/toasts.tsx';
import { Shell } from './shell.tsx';
import { SignInPage } from './sign-in-page.tsx';

export function Gate(): ReactNode {
  const { token, refusal } = useCredentials();
  const session = useMemo(() => (token === null ? null : openSession(token)), [token]);
  if (!session) return <SignInPage refusal={refusal} />;
  return (
    <SessionContext key={token} value={session}>
      <QueryClientProvider client={session.cache}>
        <Toasts>
          <Shell />
        </Toasts>
      </QueryClientProvider>
    </SessionContext>
  );
}
