import { example, runCleanly, runWithKills } from './faults.ts';
import { expect, test } from './support/index.ts';

const program = example('cg.ts');
const ZETA = { S: 8.5971775078648, W: 10.362595087124, A: 17.130235054029 };

function expectVerified({ result }, problem) {
  expect(Math.abs(result.zeta - ZETA[problem]) / ZETA[problem]).toBeLessThan(1e-10);
  expect(result.verified).toBe(true);
}

for (const ranks of [1, 2, 4, 7]) {
  test(`CG on ${ranks} ranks gives the same bits over both transports, with and without kills`, async ({
    wavemark,
  }) => {
    const { api } = await wavemark.serve();
    const clean = await runCleanly(api, { program, ranks, transport: 'shm' });
    expectVerified(clean, 'S');
    expect(clean.output[0]).toHaveLength(15);
    expect(await runCleanly(api, { program, ranks, transport: 'tcp' })).toEqual(clean);

    for (const [seed, transport] of ['shm', 'tcp'].entries()) {
      const request = { program, ranks, transport };
      const { answer } = await runWithKills(wavemark, api, request, { paceMs: 60, seed: 10 * ranks + seed });
      expect(answer).toEqual(clean);
    }
  });
}

for (const problem of ['W', 'A']) {
  test(`CG class ${problem} verifies`, async ({ wavemark }) => {
    const { api } = await wavemark.serve();
    expectVerified(await runCleanly(api, { program, ranks: 2, args: { class: problem } }), problem);
  });
}
