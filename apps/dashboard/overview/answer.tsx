import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Tone } from '../ui/tone.ts';
import styles from './overview.module.css';

interface Props {
  question: string;
  icon: LucideIcon;
  tone: Tone;
  answer: string;
  children: ReactNode;
}

export function Answer({ question, icon: Icon, tone, answer, children }: Props): ReactNode {
  return (
    <section className={styles.answer} data-tone={tone} aria-label={question}>
      <Icon size={42} />
      <div>
        <h2>{question}</h2>
        <strong>{answer}</strong>
        <p>{children}</p>
      </div>
    </section>
  );
}
