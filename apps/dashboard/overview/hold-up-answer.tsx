import { Hourglass } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Job } from '#libs/client';
import { useJobQuery, useRanks } from '../api/queries.ts';
import { isSilent } from '../ranks/concern.ts';
import { capitalised, rankList } from '../ui/format.ts';
import { jobPath, wavePath } from '../ui/paths.ts';
import { Answer } from './answer.tsx';

export function HoldUpAnswer({ job }: { job: Job }): ReactNode {
  const { id, openWave, stragglers } = job;
  const silent = (useRanks(id).data ?? []).filter(isSilent).map(({ rank }) => rank);
  // Read at the pace of the heartbeats, and only once a wave has outlasted its interval, so that it does not flicker.
  const slowWave = job.atRisk && job.atRisk.ms > 2 * (job.waveIntervalMs ?? 0) + 1000 ? openWave : null;
  const waiting = useJobQuery(id, 'pulse', ['waiting', slowWave], async (client) =>
    slowWave === null ? null : (await client.wave(id, slowWave)).waitingFor,
  ).data;

  const common = { question: 'Holding things up', icon: Hourglass };
  const blame = (ranks: number[]): string => capitalised(rankList(ranks));
  const ranksLink = <Link href={`${jobPath(id)}/ranks`}>See the ranks</Link>;
  if (silent.length > 0) {
    return (
      <Answer {...common} tone="bad" answer={blame(silent)}>
        No heartbeat has arrived. {ranksLink}
      </Answer>
    );
  }
  if (slowWave !== null && waiting && waiting.ranks.length > 0) {
    return (
      <Answer {...common} tone="warn" answer={blame(waiting.ranks)}>
        {waiting.reason} <Link href={wavePath(id, slowWave)}>See wave {slowWave}</Link>
      </Answer>
    );
  }
  if (stragglers.length > 0) {
    return (
      <Answer {...common} tone="warn" answer={blame(stragglers)}>
        The others are kept waiting. {ranksLink}
      </Answer>
    );
  }
  return (
    <Answer {...common} tone="idle" answer="Nobody">
      {job.atRisk ? 'No rank lags behind.' : 'The job is not running.'} {ranksLink}
    </Answer>
  );
}
