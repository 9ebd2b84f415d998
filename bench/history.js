// How soon the REST API answers for a job with a long history.
import { once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { get } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { HISTORY, buildHistory } from './history-data.js';
import { Server } from './server.js';

const TARGET_MS = 20;
const WARM_UP_CALLS = 10;
const TIMED_CALLS = 100;

const any = (below) => Math.floor(Math.random() * below);
const anyRank = () => any(HISTORY.ranks);
const recentWave = () => HISTORY.waves - any(5);

/** Paths under the job. Each call has a cursor, filter or search of its own. */
const READS = {
  job: () => '',
  'ranks, all': () => '/ranks?limit=1024',
  samples: () => '/samples',
  'traffic, 64 by 64': () => '/traffic',
  'traffic, 256 by 256': () => '/traffic?side=256',
  attempts: () => '/attempts?order=desc',
  'waves, newest': () => '/waves?order=desc',
  'waves, 1,000 from anywhere': () => `/waves?limit=1000&cursor=${any(HISTORY.waves)}`,
  'waves, by status': () => `/waves?order=desc&status=${['committed', 'abandoned', 'damaged', 'expired'][any(4)]}`,
  'timeline, whole': () => '/timeline',
  'wave, with warn states': () => `/waves/${HISTORY.waves - any(100)}`,
  'restart plan': () => `/waves/${recentWave()}/restart-plan`,
  messages: () => `/waves/${recentWave()}/messages?cursor=${any(20_000)}`,
  'messages, filtered': () => `/waves/${recentWave()}/messages?source=${anyRank()}&destination=${anyRank()}&tag=halo`,
  'logs, last 500': () => '/logs?order=desc&limit=500',
  'logs, from anywhere': () => `/logs?cursor=${any(HISTORY.logLines)}`,
  'logs, of a rank': () => `/logs?order=desc&rank=${anyRank()}`,
  'logs, of an attempt': () => `/logs?order=desc&attempt=${1 + any(40)}`,
  'logs, common word': () => `/logs?order=desc&search=${['residual', 'halo', 'refined', 'flux'][any(4)]}`,
  'logs, rare word': () => '/logs?order=desc&search=negative+density',
  'logs, absent word': () => `/logs?order=desc&search=${['segfault', 'timeout', 'overflow', 'denied'][any(4)]}`,
  'logs, a number': () => `/logs?order=desc&search=step+${any(1_200_000)}`,
  'logs, rank and word': () => `/logs?order=desc&rank=${anyRank()}&search=residual`,
  'output, last 500': () => '/output?order=desc&limit=500',
  'output, of a rank': () => `/output?order=desc&rank=${anyRank()}`,
  'output, of an attempt': () => `/output?order=desc&attempt=${1 + any(40)}`,
  'output, a number': () => `/output?order=desc&search=${any(1e7)}`,
};

async function call(url, token) {
  const startMs = performance.now();
  const [response] = await once(get(url, { headers: { authorization: `Bearer ${token}` } }), 'response');
  const body = await text(response);
  if (response.statusCode !== 200) throw new Error(`${url} answered ${response.statusCode}: ${body}`);
  return { ms: performance.now() - startMs, body };
}

/** A search answers in parts. This is how long they take together, to find 100 items or read everything. */
async function searchToEnd(url, token) {
  let ms = 0;
  for (let found = 0, cursor = ''; found < 100;) {
    const answer = await call(url + cursor, token);
    const { items, next } = JSON.parse(answer.body);
    ms += answer.ms;
    found += items.length;
    if (next === null) break;
    cursor = `&cursor=${next}`;
  }
  return ms;
}

async function measure(urlOf, token) {
  const times = [];
  for (let index = 0; index < WARM_UP_CALLS + TIMED_CALLS; index++) times.push((await call(urlOf(), token)).ms);
  const sorted = times.slice(WARM_UP_CALLS).toSorted((a, b) => a - b);
  const row = { 'median ms': sorted[TIMED_CALLS / 2], '95th ms': sorted[0.95 * TIMED_CALLS - 1] };
  if (/(logs|output)\?.*(rank|attempt|search)=/.test(urlOf())) row['all parts ms'] = await searchToEnd(urlOf(), token);
  return Object.fromEntries(Object.entries(row).map(([name, ms]) => [name, Number(ms.toFixed(1))]));
}

const directory = mkdtempSync(join(tmpdir(), 'wavemark-history-'));
console.log('Building a history of', HISTORY);
await buildHistory(directory);
const server = await Server.start(directory);
try {
  const jobs = `${server.url}/api/v1/jobs`;
  const rows = { jobs: await measure(() => jobs, server.token) };
  for (const [name, pathOf] of Object.entries(READS))
    rows[name] = await measure(() => `${jobs}/ocean${pathOf()}`, server.token);
  console.table(rows);
  const missed = Object.keys(rows).filter((name) => rows[name]['95th ms'] > TARGET_MS);
  console.log(`Over ${TARGET_MS} ms at the 95th percentile: ${missed.join('; ') || 'none'}.`);
} finally {
  await server.stop();
}
