import type { Attempt } from '#libs/client';

const VERBS: Record<Attempt['cause'], string> = {
  start: 'started',
  resume: 'resumed',
  recovery: 'recovered',
  restart: 'restarted',
};

export function describeOrigin({ cause, fromWave }: Attempt): string {
  return `${VERBS[cause]} from ${fromWave === null ? 'the beginning' : `wave ${fromWave}`}`;
}
