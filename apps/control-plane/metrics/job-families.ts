import { type Job, type Rank, type Wave, warnStageSchema } from '#libs/contracts';
import type { WaveTally } from '../runs/tally.ts';
import { type Family, seconds } from './families.ts';

/** A rank sends four heartbeats a second. */
const DOWN_AFTER_MS = 3000;

export interface LiveJob {
  readonly job: Job;
  readonly tally: WaveTally;
  readonly head: Wave | undefined;
  readonly openWaveAgeMs: number;
  readonly overdueAfterMs: number | null;
  readonly lastRecoveryMs: number | null | undefined;
}

function oneOf(values: readonly string[], chosen: string): Record<string, number> {
  return Object.fromEntries(values.map((value) => [value, Number(value === chosen)]));
}

function ranksByStage({ tally }: LiveJob): Record<string, number> {
  const counts = Object.fromEntries(warnStageSchema.options.map((stage) => [stage, 0]));
  for (const stage of tally.stages.values()) counts[stage]++;
  return counts;
}

function timeLost({ job: { timeLost } }: LiveJob): Record<string, number> {
  return { waves: timeLost.wavesMs / 1000, failures: timeLost.failuresMs / 1000 };
}

function isUp({ status, pid, silentMs }: Rank): number {
  return Number(status !== 'starting' && pid !== null && (silentMs ?? 0) <= DOWN_AFTER_MS);
}

export const JOB_FAMILIES: readonly Family<LiveJob>[] = [
  [
    'job_status',
    "1 for the job's status.",
    ({ job }) => oneOf(['starting', 'running', 'recovering'], job.status),
    'status',
  ],
  ['job_ranks', 'How many ranks the job has.', ({ job }) => job.size],
  ['job_start_time_seconds', 'When the job was submitted.', ({ job }) => seconds(job.createdAtMs)],
  ['job_step', 'The highest step of any rank. A rollback takes it back.', ({ job }) => job.step],
  ['job_steps_per_second', 'The step rate over the last few seconds.', ({ job }) => job.stepsPerSecond],
  ['job_progress_ratio', 'The progress that the program reports.', ({ job }) => job.progress],
  ['job_remaining_seconds', 'The time left at the present pace.', ({ job }) => seconds(job.remainingMs)],
  ['job_program_value', "The program's own gauges.", ({ job }) => job.gauges, 'gauge'],
  ['job_at_risk_seconds', 'The running time that a crash now would undo.', ({ job }) => seconds(job.atRisk?.ms)],
  ['job_at_risk_steps', 'The steps that a crash now would undo.', ({ job }) => job.atRisk?.steps],
  [
    'job_at_risk_limit_seconds',
    'The time at risk past which a wave is overdue.',
    (live) => seconds(live.overdueAfterMs),
  ],
  ['job_lost_seconds_total', 'Time lost to the pauses of waves, and to failures.', timeLost, 'cause'],
  ['job_recoveries_total', 'Attempts that followed a failure.', ({ job }) => job.recoveries],
  ['job_last_recovery_duration_seconds', "The newest attempt's recovery time.", (live) => seconds(live.lastRecoveryMs)],
  ['job_log_lines_total', 'Lines that the ranks have printed.', ({ job }) => job.lastLogLine],
  ['job_output_values_total', 'Values that were released as output.', ({ job }) => job.lastOutput],
  ['job_wave_interval_seconds', 'The time to expect between waves.', ({ job }) => seconds(job.waveIntervalMs)],
  ['job_waves_total', 'Waves since the job was started or resumed.', ({ tally }) => tally.outcomes, 'outcome'],
  ['job_waves_abandoned_in_a_row', 'Waves abandoned since the last commit.', ({ tally }) => tally.abandonedInARow],
  ['job_stored_bytes_total', 'What committed waves added to the store.', ({ tally }) => tally.totals.storedBytes],
  ['job_logged_messages_total', 'Messages that committed waves logged.', ({ tally }) => tally.totals.loggedMessages],
  ['job_open_wave_age_seconds', 'How long the open wave has been open, or 0.', (live) => seconds(live.openWaveAgeMs)],
  ['job_warn_stage_ranks', 'Ranks by their stage in the open wave.', ranksByStage, 'stage'],
  ['job_last_commit_timestamp_seconds', 'When the head wave committed.', ({ job }) => seconds(job.head?.committedAtMs)],
  ['job_last_wave_duration_seconds', 'How long the head wave took.', ({ head }) => seconds(head?.durationMs)],
  [
    'job_last_wave_pause_seconds',
    'The longest pause of any rank in the head wave.',
    ({ head }) => seconds(head?.pauseMs),
  ],
  ['job_last_wave_state_bytes', "The size of all ranks' state in the head wave.", ({ head }) => head?.stateBytes],
  ['job_last_wave_stored_bytes', 'What the head wave added to the store.', ({ head }) => head?.storedBytes],
  ['job_last_wave_logged_messages', 'Messages that the head wave logged.', ({ head }) => head?.loggedMessages],
];

export const RANK_FAMILIES: readonly Family<Rank>[] = [
  ['rank_up', '1 if the rank has started and was heard in the last 3 seconds.', isUp],
  ['rank_straggler', '1 if the rank holds the others up.', ({ straggler }) => Number(straggler)],
  ['rank_step', 'The steps that the rank has completed.', ({ step }) => step],
  ['rank_steps_per_second', 'The step rate over the last few seconds.', ({ stepsPerSecond }) => stepsPerSecond],
  ['rank_memory_bytes', "The resident memory of the rank's process.", ({ memoryBytes }) => memoryBytes],
  ['rank_waiting_ratio', 'The share of the last few seconds spent waiting.', ({ waitingShare }) => waitingShare],
  [
    'rank_computing_seconds_total',
    'Time in this attempt not spent waiting.',
    ({ computingMs }) => seconds(computingMs),
  ],
  [
    'rank_waiting_seconds_total',
    'Time in this attempt spent waiting for ranks.',
    ({ waitingMs }) => seconds(waitingMs),
  ],
  ['rank_sent_messages_total', 'Messages sent in this attempt.', ({ sentMessages }) => sentMessages],
  ['rank_sent_bytes_total', 'Bytes sent in this attempt.', ({ sentBytes }) => sentBytes],
];
