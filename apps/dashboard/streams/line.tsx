import type { ReactNode } from 'react';
import { count } from '../ui/format.ts';
import styles from './streams.module.css';

const MOST_CHARACTERS = 2000;
// oxlint-disable-next-line no-control-regex -- These are a terminal's colour codes.
const COLOR_CODES = /\u001b\[[\d;]*m/g;

interface Props {
  lead?: string;
  rank: number;
  attempt: number;
  text: string;
  search: string | undefined;
  isError?: boolean;
}

function marked(text: string, search: string | undefined): ReactNode {
  if (!search) return text;
  const pattern = new RegExp(`(${search.replaceAll(/[$()*+.?[\\\]^{|}]/g, '\\$&')})`, 'i');
  return text.split(pattern).map((part, index) => (index % 2 ? <mark key={index}>{part}</mark> : part));
}

export function Line({ lead, rank, attempt, text, search, isError }: Props): ReactNode {
  const hidden = text.length - MOST_CHARACTERS;
  return (
    <div className={styles.line} data-tone={isError ? 'bad' : undefined}>
      {lead && <span>{lead}</span>}
      <span title={`Attempt ${attempt}`}>#{attempt}</span>
      <span className={styles.rank}>rank {rank}</span>
      <samp>
        {marked(text.slice(0, MOST_CHARACTERS).replaceAll(COLOR_CODES, ''), search)}
        {hidden > 0 && <small> … the download has {count(hidden)} more characters</small>}
      </samp>
    </div>
  );
}
