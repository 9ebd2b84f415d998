import { createHash } from 'node:crypto';
import { example, runWithKills } from './faults.ts';
import { expect, test } from './support/index.ts';

const program = example('farm.ts');
// Paced, these last far longer than the kills take.
const TASKS = Array.from({ length: 3000 }, (_, id) => ({ id, name: `tâche ${id}` }));
const DIFFICULTY = 4;

for (const ranks of [1, 4]) {
  test(`the farm emits each result exactly once through kills, on ${ranks} ranks`, async ({ wavemark }) => {
    const { api } = await wavemark.serve();
    const tasks = wavemark.write('tasks.jsonl', `\uFEFF${TASKS.map((task) => JSON.stringify(task)).join('\r\n\r\n')}`);
    const request = { program, ranks, args: { tasks, difficulty: DIFFICULTY } };
    const { answer } = await runWithKills(wavemark, api, request, { paceMs: 40, seed: ranks });

    const results = answer.output.flat().map((text) => JSON.parse(text));
    results.sort((a, b) => a.line - b.line);
    expect(results.map(({ line, task }) => [line, task])).toEqual(TASKS.map((task, index) => [2 * index + 1, task]));
    const wrong = results.filter(({ challenge, task, nonce }) => {
      const hash = createHash('sha256').update(`${challenge}${JSON.stringify(task)}${nonce}`);
      return hash.digest()[0] >> (8 - DIFFICULTY) !== 0;
    });
    expect(wrong).toEqual([]);
    // Each run of a task has its own nonce, so this shows that rank 0 counted the very runs that were emitted.
    const hashes = results.reduce((sum, { nonce }) => sum + nonce + 1, 0);
    expect(answer.result).toEqual({ tasks: TASKS.length, completed: TASKS.length, hashes });
  });
}

test('a bad task fails the job with its line number before any work is done', async ({ wavemark }) => {
  wavemark.write('tasks.jsonl', '{"id":1}\n\n{"id":\n');
  const run = await wavemark.run(['run', program, '-n', '2', '--json', '--arg', 'tasks=tasks.jsonl']);
  expect(run.status).toBe(1);
  expect(run.stderr).toContain('tasks.jsonl, line 3:');
  expect(run.output).toEqual([]);
});
