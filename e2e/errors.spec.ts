import { expect, test } from './support/index.ts';

const define = (hooks) => `import { defineProgram } from 'wavemark';\nexport default defineProgram({\n${hooks}\n});\n`;

const CASES = {
  'a missing file': { status: 2, says: [/job\.ts/, /not exist|no such/i] },
  'a syntax error': { source: define('step() { return 1 +; },'), status: 2, says: [/job\.ts:3:\d+/] },
  'an unknown argument': {
    source: define('args: { rounds: 1 },'),
    args: ['--arg', 'ronuds=2'],
    status: 2,
    says: [/ronuds/, /rounds/],
  },
  'a bad rank': {
    source: define('async step({ comm }) {\n  await comm.send(7, 1);\n},'),
    status: 1,
    says: [/rank \d, step 0: .*destination must be a rank from 0 to 1, but is 7/, /at job\.ts:4:\d+/],
  },
  'a bad rank in a call that is not awaited': {
    source: define('step({ comm }) {\n  comm.send(7, 1);\n  return "done";\n},'),
    status: 1,
    says: [/but is 7/, /at job\.ts:4:\d+/],
  },
  'state that cannot be saved': {
    source: define('init: () => ({ cells: [{ update() {} }] }),'),
    status: 1,
    says: [/rank \d, step 0: state\.cells\[0\]\.update is a function and cannot be saved\. Build it in setup\(\)/],
  },
  'a throw in a hook': {
    source: define(
      'step({ step, comm }) {\n  if (step === 41 && comm.rank === 1) throw new Error("boom");\n  if (step > 50) return "done";\n},',
    ),
    status: 1,
    says: [/rank 1, step 41: boom/, /at job\.ts:4:\d+/, /3 tries/],
  },
  "a throw in a hook's timer": {
    source: define('step: () => new Promise(() => {\n  setTimeout(() => { throw new Error("late"); });\n}),'),
    status: 1,
    says: [/late/, /at job\.ts:4:\d+/],
  },
  'a buffer that is too small': {
    source: define(
      'async step({ comm }) {\n  if (comm.rank === 0) await comm.recvInto(new Int8Array(1), 1);\n' +
        '  else await new Promise((go) => setTimeout(go, 50)).then(() => comm.send(0, new Int8Array(2)));\n  return "done";\n},',
    ),
    status: 1,
    says: [/recvInto, from rank 1: .*does not fit/, /at job\.ts:4:\d+/],
  },
  'mismatched collectives': {
    source: define('async step({ comm }) {\n  await (comm.rank ? comm.barrier() : comm.allreduce(1, "sum"));\n},'),
    status: 1,
    says: [/rank 0 called allreduce\(number, 'sum'\) where rank 1 called barrier\(\)/, /at job\.ts:4:\d+/],
  },
  'a deadlock': {
    source: define('step: ({ comm }) => comm.recv(1 - comm.rank, "go"),'),
    status: 1,
    says: [/Deadlock/, /rank 0, step 0: waits in recv\(from 1, tag 'go'\)/, /rank 1, step 0: waits in recv\(from 0/],
  },
  'a message that nobody receives': {
    source: define('finish: ({ comm }) => comm.send(1, "hello", 4),'),
    status: 1,
    says: [/nobody received/, /tag 4 from rank 0/],
  },
  'process.exit': { source: define('step: () => process.exit(3),'), status: 1, says: [/process\.exit\(3\)/] },
};

for (const [name, { source, args = [], status, says }] of Object.entries(CASES)) {
  test(`${name} gives a short error, status ${status} and no leftover process`, async ({ wavemark }) => {
    if (source) wavemark.write('job.ts', source);
    const command = await wavemark.run(['run', 'job.ts', '-n', '2', ...args]);
    for (const pattern of says) expect(command.stderr).toMatch(pattern);
    expect(command.stderr).not.toMatch(/node:internal|dist\/bin|\.mjs/);
    expect(command.stderr.split('\n').length).toBeLessThan(16);
    expect([command.status, command.stdout, wavemark.processes()]).toEqual([status, '', []]);
  });
}
