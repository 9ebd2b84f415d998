import { example, gated, runCleanly, runWithKills } from './faults.ts';
import { generateGraph, solve } from './graph-reference.ts';
import { expect, test } from './support/index.ts';

const program = example('graph.ts');

function valuesOf({ output }) {
  return output.flat().map((text) => JSON.parse(text));
}

function expectSolved(answer, graph, args) {
  const expected = solve(graph, args);
  const values = valuesOf(answer);
  expect(values).toHaveLength(expected.size);
  const actual = new Map(values.map(({ vertex, value }) => [vertex, value]));
  if (args.algorithm !== 'pagerank') return expect(actual).toEqual(expected);
  const errors = [...expected].map(([vertex, value]) => Math.abs(actual.get(vertex) / value - 1));
  expect(Math.max(...errors)).toBeLessThan(1e-12);
}

for (const [seed, algorithm] of ['bfs', 'pagerank', 'wcc', 'sssp'].entries()) {
  test(`${algorithm} matches a sequential reference, with the same bits after kills`, async ({ wavemark }) => {
    const { api } = await wavemark.serve();
    const graph = generateGraph(seed + 1);
    const edges = wavemark.write('edges.txt', graph.edges.map((edge) => edge.join(' ')).join('\n'));
    const vertices = wavemark.write('vertices.txt', graph.ids.toReversed().join('\n'));
    const args = { edges, vertices, algorithm, directed: true, source: graph.ids[0], iterations: 30 };

    const request = { program, ranks: 3 + (seed % 2), args };
    const clean = await runCleanly(api, request);
    expectSolved(clean, graph, args);
    const { answer } = await runWithKills(wavemark, api, request, { paceMs: 50, seed });
    expect(answer).toEqual(clean);

    const undirected = { ...args, directed: false };
    expectSolved(await runCleanly(api, { program, ranks: 1 + (seed % 2), args: undirected }), graph, undirected);
  });
}

test('ids from 2^53 on keep every digit, with more ranks than vertices', async ({ wavemark }) => {
  const [odd, even] = ['9007199254740993', '9007199254740992'];
  wavemark.write('long ids.csv', `\uFEFFFrom;To\r\n${odd};${even}\r\n${even};5\r\n`);
  const args = ['edges=long ids.csv', 'algorithm=BFS', `source=${odd}`].flatMap((arg) => ['--arg', arg]);
  const { output, result } = await wavemark.run(['run', program, '-n', '4', '--json', ...args]);
  expect(output.toSorted((a, b) => a.value - b.value)).toEqual([
    { vertex: odd, value: 0 },
    { vertex: even, value: 1 },
    { vertex: 5, value: 2 },
  ]);
  expect(result).toMatchObject({ algorithm: 'bfs', vertices: 3, edges: 2, source: odd });
});

test('a job refuses to resume on a changed file, and goes on once the file is back', async ({ wavemark }) => {
  const { api } = await wavemark.serve();
  const original = '1 2\n2 3\n3 1\n';
  const edges = wavemark.write('edges.txt', original);
  const gate = gated(wavemark, program, 100);
  const job = await api.submit({ program: gate.path, ranks: 1, args: { edges, iterations: 2000 } });
  await api.untilJob(job, 'running');
  await api.ok('POST', `/jobs/${job}/suspend`);
  await api.untilJob(job, 'suspended');
  gate.open();

  wavemark.write('edges.txt', '1 2\n2 3\n3 2\n');
  await api.ok('POST', `/jobs/${job}/resume`);
  expect((await api.untilJob(job, 'failed')).error).toContain('have changed since this job began');
  expect(await api.output(job)).toEqual([]);

  wavemark.write('edges.txt', original);
  await api.ok('POST', `/jobs/${job}/resume`);
  await api.untilJob(job, 'succeeded');
  expect(await api.output(job)).toEqual([1, 2, 3].map((vertex) => ({ vertex, value: expect.closeTo(1 / 3, 12) })));
});
