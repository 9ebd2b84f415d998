import { CloseButton } from '@mantine/core';
import { createContext, type ReactNode, useEffect, useState } from 'react';
import { Notice } from './notice.tsx';
import type { Tone } from './tone.ts';
import styles from './ui.module.css';

const SHOWN_MS = 5000;

interface Toast {
  tone: Tone;
  title: string;
}

export const ToastContext = createContext<(toast: Toast) => void>(() => {});

/** Says what became of the last action. A refusal stays until it is dismissed. */
export function Toasts({ children }: { children: ReactNode }): ReactNode {
  const [toast, setToast] = useState<Toast>();
  useEffect(() => {
    if (toast?.tone !== 'good') return undefined;
    const timer = setTimeout(() => setToast(undefined), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [toast]);
  return (
    <ToastContext value={setToast}>
      {children}
      {toast && (
        <div className={styles.toast}>
          <Notice {...toast} />
          <CloseButton aria-label="Dismiss" onClick={() => setToast(undefined)} />
        </div>
      )}
    </ToastContext>
  );
}
