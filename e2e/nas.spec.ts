import { example, runCleanly, runWithKills } from './faults.ts';
import { expect, test } from './support/index.ts';

const EP = {
  S: { sx: -3.24783465203474e3, sy: -6.958407078382297e3, kept: 13176389 },
  W: { sx: -2.863319731645753e3, sy: -6.320053679109499e3, kept: 26354769 },
};
const IS_LAST_PLACES = { S: [10, 28, 356, 64907, 65453], W: [1257, 11706, 1039977, 1043886, 1048008] };

const checks = {
  ep({ result, output }, problem) {
    const { sx, sy, kept } = EP[problem];
    expect(Math.abs(result.sx / sx - 1)).toBeLessThan(1e-8);
    expect(Math.abs(result.sy / sy - 1)).toBeLessThan(1e-8);
    expect(result).toMatchObject({ kept, verified: true });
    expect(output[0]).toHaveLength(problem === 'S' ? 16 : 32);
  },
  is({ result, output }, problem) {
    expect(result).toMatchObject({ passed: 50, sorted: true, verified: true });
    expect(output[0]).toHaveLength(10);
    expect(JSON.parse(output[0][9]).places).toEqual(IS_LAST_PLACES[problem]);
  },
};

for (const [name, check] of Object.entries(checks)) {
  const program = example(`${name}.ts`);

  for (const ranks of [1, 3, 4, 8]) {
    test(`${name} class S verifies on ${ranks} ranks, with the same bits after kills`, async ({ wavemark }) => {
      const { api } = await wavemark.serve();
      const clean = await runCleanly(api, { program, ranks });
      check(clean, 'S');
      const { answer } = await runWithKills(wavemark, api, { program, ranks }, { paceMs: 100, seed: ranks });
      expect(answer).toEqual(clean);
    });
  }

  test(`${name} class W verifies`, async ({ wavemark }) => {
    const { api } = await wavemark.serve();
    check(await runCleanly(api, { program, ranks: 2, args: { class: 'W' } }), 'W');
  });
}
