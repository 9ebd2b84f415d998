import { Button, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { setCredentials } from '../api/credentials.ts';
import { Notice } from '../ui/notice.tsx';
import styles from './shell.module.css';

export function SignInPage({ refusal }: { refusal: string | undefined }): ReactNode {
  return (
    <main className={styles.signIn}>
      <img src="/favicon.svg" alt="" width={44} height={44} />
      <h1>Sign in to Wavemark</h1>
      {refusal && <Notice tone="bad" title={refusal} />}
      <p>
        Run <code>wavemark dashboard</code> where the jobs run, and open the link that it prints. Or paste a token.
      </p>
      <form action={(form) => setCredentials({ token: (form.get('token') as string).trim() })}>
        <TextInput name="token" type="password" label="Token" autoComplete="off" pattern="\s*[!-~]+\s*" required />
        <Button type="submit" fullWidth mt="sm">
          Sign in
        </Button>
      </form>
    </main>
  );
}
