// Builds a data directory that holds one suspended job with a long history, through the database's own writes.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Database } from '#libs/database';

export const HISTORY = { ranks: 256, waves: 10_000, logLines: 1_000_000, outputValues: 1_000_000 };

const JOB = 'h1st0r';
const CODE = { program: '/jobs/ocean.ts', bundle: 'ocean.mjs', args: '{"cells":4096}', overrides: '{}' };
const WAVE_EVERY_MS = 30_000;
const STEPS_PER_WAVE = 120;
const KEPT_WAVES = 5;
/** Older waves lose their ranks' warn states anyway, so one rank stands in for all of them. */
const FULL_WAVES = 1000;
const MESSAGES_PER_WAVE = 20_000;
const FAILURE_EVERY_WAVES = 250;
const RESTART_EVERY_WAVES = 2200;
const RANKS = Array.from({ length: HISTORY.ranks }, (_, rank) => rank);

let state = 1;
function random(below) {
  state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
  return Math.floor((state / 2 ** 32) * below);
}

function logLine(step) {
  const residual = (random(1e6) / 1e9).toExponential(4);
  switch (random(5)) {
    case 0:
      return `step ${step}: residual ${residual} after ${random(90)} iterations`;
    case 1:
      return `exchanged ${random(1e5)} halo cells with rank ${random(HISTORY.ranks)} in ${random(1e4) / 100} ms`;
    case 2:
      return `tile ${random(2 ** 32).toString(16)} refined to level ${random(8)}, error ${residual}`;
    case 3:
      return `{"event":"flux","step":${step},"cell":${random(1e7)},"value":${residual}}`;
    default:
      return random(20_000) === 0 ? `WARNING: negative density at step ${step}` : `step ${step} done`;
  }
}

function warnState(rank, step) {
  const saved = 8 + random(20) + (rank === 37 ? 60 : 0);
  const markersFrom = [1, 16, 240, 255].map((offset) => (rank + offset) % HISTORY.ranks).toSorted((a, b) => a - b);
  const reachedMs = { warned: 1 + random(3), saving: 6, logging: saved, storing: 92, done: 100 + random(80) };
  const sizes = { stateBytes: 4_194_304, storedBytes: random(4_194_304), loggedMessages: 78, earlyMessages: 0 };
  return {
    rank,
    stage: 'done',
    reachedMs,
    step,
    markersFrom,
    markersAwaited: [],
    pauseMs: random(400) / 100,
    ...sizes,
  };
}

function message(_, index) {
  const destination = Math.floor((index / MESSAGES_PER_WAVE) * HISTORY.ranks);
  const tag = ['halo', 'allreduce', 7][random(3)];
  return {
    source: random(HISTORY.ranks),
    destination,
    tag,
    sequence: index,
    byteLength: 4096,
    preview: 'Float64Array(512)',
  };
}

function sighting(pulse, restores) {
  const ranks = RANKS.map((rank) => {
    const waitingMs = rank === 37 ? 40_000 : 2_000_000 + random(400_000);
    const place = { rank, status: 'stopped', host: `node-${rank >> 5}`, pid: null, restores, waitingFor: null };
    const figures = {
      step: pulse.step,
      progress: pulse.progress,
      gauges: pulse.gauges,
      memoryBytes: 9e7 + random(2e7),
    };
    const live = { stepsPerSecond: null, waitingShare: null, straggler: false, silentMs: null };
    return {
      ...place,
      ...figures,
      ...live,
      computingMs: 7_500_000 - waitingMs,
      waitingMs,
      sentMessages: 1e6,
      sentBytes: 4e9,
    };
  });
  const traffic = Float64Array.from({ length: 2 * HISTORY.ranks ** 2 }, (_, at) => random(at % 2 ? 1e8 : 1e4));
  return { ranks, traffic };
}

/** The job as it goes from wave to wave. */
class Story {
  attempt = 0;
  branch = 1;
  failures = 0;
  kept = [];
  outputCounts = RANKS.map(() => 0);
  atMs = Date.now() - (HISTORY.waves + 1) * WAVE_EVERY_MS;
  step = 0;
  writes = [];

  constructor(database) {
    this.database = database;
  }

  get pulse() {
    const progress = this.step / (1.25 * HISTORY.waves * STEPS_PER_WAVE);
    const gauges = { residual: Math.exp(-9 * progress), energy: 40 + Math.sin(60 * progress) };
    return {
      step: this.step,
      stepAtMs: this.atMs,
      progress,
      gauges,
      workedMs: (this.step / STEPS_PER_WAVE) * WAVE_EVERY_MS,
    };
  }

  write(name, input) {
    this.writes.push(this.database.write(name, { job: JOB, ...input }));
  }

  beginAttempt(cause) {
    const { branch, atMs } = this;
    const attempt = ++this.attempt;
    const [undoneMs, recoveryMs] = cause === 'recovery' ? [WAVE_EVERY_MS, 400 + random(300)] : [null, null];
    this.write('startAttempt', {
      attempt,
      branch,
      cause,
      fromWave: this.kept.at(-1) ?? null,
      startedAtMs: atMs,
      undoneMs,
    });
    this.write('markRunning', { attempt, atMs: atMs + 500, recoveryMs });
  }

  stop(reason, restarting) {
    const { branch, pulse, atMs } = this;
    const ending = { status: 'suspended', restarting, reason, result: null, output: [] };
    this.write('endRun', { branch, ...ending, pulse, sighting: sighting(pulse, this.failures), atMs });
  }

  log(count) {
    const { attempt, atMs, step } = this;
    const batches = Array.from({ length: count }, () => {
      const stream = random(50) === 0 ? 'stderr' : 'stdout';
      return { rank: random(HISTORY.ranks), attempt, stream, atMs, lines: [logLine(step + random(STEPS_PER_WAVE))] };
    });
    this.write('appendLogs', { batches, kept: { lines: HISTORY.logLines, bytes: Infinity } });
  }

  commit(heading) {
    const { wave } = heading;
    const step = (this.step += STEPS_PER_WAVE);
    const ranks = wave > HISTORY.waves - FULL_WAVES ? RANKS : [0];
    const output = Array.from({ length: 4 }, (_, part) => {
      const rank = (4 * wave + part) % HISTORY.ranks;
      const length = Math.ceil(HISTORY.outputValues / HISTORY.waves / 4) + 1;
      const values = Array.from(
        { length },
        () => `{"step":${step},"cell":${random(1e7)},"height":${random(1e6) / 1e3}}`,
      );
      return { rank, firstIndex: (this.outputCounts[rank] += length) - length, values };
    });
    const { pulse, attempt, atMs } = this;
    this.write('commitWave', {
      heading,
      exact: true,
      work: step,
      workedMs: pulse.workedMs,
      durationMs: 150 + random(60),
      platform: 'any',
      warnStates: ranks.map((rank) => warnState(rank, step)),
      ranks: RANKS.map((rank) => ({
        image: { byteLength: 0, chunks: [] },
        log: null,
        outputCount: this.outputCounts[rank],
      })).slice(0, wave > HISTORY.waves - KEPT_WAVES || wave % RESTART_EVERY_WAVES === 0 ? undefined : 1),
      messages: wave > HISTORY.waves - KEPT_WAVES ? Array.from({ length: MESSAGES_PER_WAVE }, message) : [],
      output,
      pulse,
    });
    const { progress, gauges } = pulse;
    this.write('addSample', {
      sample: { atMs, attempt, step, progress, stepsPerSecond: 3.9 + random(20) / 100, gauges },
      pulse,
    });
    this.kept.push(wave);
    this.write('expireWaves', { waves: this.kept.splice(0, this.kept.length - KEPT_WAVES) });
  }

  wave(wave) {
    this.log(HISTORY.logLines / HISTORY.waves);
    const { branch, attempt } = this;
    const atMs = (this.atMs += WAVE_EVERY_MS);
    const heading = {
      job: JOB,
      wave,
      parent: this.kept.at(-1) ?? null,
      branch,
      attempt,
      openedAtMs: atMs,
      durationMs: 40,
    };
    if (wave % FAILURE_EVERY_WAVES === 125) {
      const reason = `rank ${random(HISTORY.ranks)} was killed by SIGKILL`;
      this.write('recordWave', { ...heading, status: 'abandoned', reason });
      this.write('markRecovering', { reason, atMs });
      this.failures++;
      return this.beginAttempt('recovery');
    }
    this.commit({ ...heading, status: 'running', reason: null });
    if (wave % RESTART_EVERY_WAVES !== 0) return;
    this.write('pinWave', { wave, pinned: true });
    this.stop(`the job was restarted from wave ${wave}`, true);
    this.write('startBranch', { baseWave: wave, code: CODE, atMs });
    this.branch++;
    this.beginAttempt('restart');
  }
}

/** The job has no bundle or images, so it can be read but not resumed. */
export async function buildHistory(dataDirectory) {
  mkdirSync(dataDirectory, { recursive: true, mode: 0o700 });
  const database = await Database.open(join(dataDirectory, 'wavemark.db'));
  const story = new Story(database);
  const settings = {
    seed: 1,
    protocol: 'waves',
    transport: 'auto',
    every: '30s',
    keep: KEPT_WAVES,
    cwd: '/jobs',
    env: {},
  };
  const job = { id: JOB, name: 'ocean', size: HISTORY.ranks, createdAtMs: story.atMs, ...settings };
  try {
    await database.write('createJob', { job, code: CODE });
    story.beginAttempt('start');
    for (let wave = 1; wave <= HISTORY.waves; wave++) {
      story.wave(wave);
      if (wave % 100 === 0) await Promise.all(story.writes.splice(0));
    }
    story.stop('the job was stopped', false);
    await Promise.all(story.writes);
  } finally {
    await database.close();
  }
  return { job: JOB };
}
