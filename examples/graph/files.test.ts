import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scanPlainCells } from './cells.ts';
import { fileOf } from './file.fixture.ts';
import { readEdges, readVertices } from './files.ts';
import { loadGraph } from './load.ts';
import { Numbering } from './numbering.ts';

async function edgesOf(text, { weighted = true, warn = expect.unreachable } = {}) {
  const edges = [];
  await readEdges(fileOf(text), { weighted, warn }, (...edge) => edges.push(edge.join(' ')));
  return edges;
}

async function verticesOf(text) {
  const ids = [];
  await readVertices(fileOf(text), (id) => ids.push(id));
  return ids;
}

test.each([
  '1 20 0.5\n20 3 2',
  '1\t20\t0.5\r20\t3\t2\r',
  '  1   20\t\t0.5  # near\n\n \n% note, too\n20;3;2\n',
  '\uFEFF1,20,0.5\r\n20,3,2\r\n',
  '\uFEFF# roads\nSource, Target, Weight\n1, 20, 5e-1\n20.0, 3.0, 2.000\n',
  'sep=;\n"from";"to";"cost";\n"1";"20";".5";\n20;3;2;\n;;;\n',
  'weight,dst,src\n0.5,20,1\n2,3,20\n',
  ',node_1,node_2,label,weight\n0,1,20,"a, b; #c",0.5\n1,20,3,,2\n',
  'From Node\tTo Node\tname\tweight\n1\t20\tHigh St, east\t0.5\n20\t3\t\t2\n',
])('reads %j', async (text) => {
  expect(await edgesOf(text)).toEqual(['1 20 0.5', '20 3 2']);
});

test.each([
  ['1 x\n2 3', 'line 1: "x" is not a vertex id'],
  ['x 1\n2 3', 'line 1: "x" is not a vertex id'],
  ['oops\n2 3', 'line 1: "oops" is neither an edge nor a header'],
  ['l0 O2\n2 3', 'line 1: "l0 O2" is neither an edge nor a header'],
  ['-1 -2\n2 3', 'line 1: "-1" is not a vertex id'],
  ['# c\r\n\r\n1 2\r\n3\r\n', 'line 4: "3" has 1 column(s)'],
  ['1 2 0.5\n2 3\n', 'line 2: "2 3" has 2 column(s)'],
  ['1 2\nsource target', 'line 2: "source" is not a vertex id'],
  ['1 2 3 4', 'line 1: "1 2 3 4" is not a source, a target and an optional weight'],
  ['1.000 2', 'line 1: "1.000" is not a vertex id'],
  ['w,src,dst\n1,2,3.000', 'line 2: "3.000" is not a vertex id'],
  ['1.2E+17,2', 'line 1: "1.2E+17" is not a vertex id'],
  ['1,,2', 'line 1: "" is not a vertex id'],
  ['1;2;0,5', 'line 1: "0,5" is not a weight'],
  ['src,dst,w\n1,2,0,5', 'line 2: "1,2,0,5" has 4 column(s)'],
  ['src,dst,w\n1,2,3\n2,3', 'line 3: "" is not a weight'],
  ['1 2 1e999', 'line 1: "1e999" is not a weight'],
  ['src,dst,year\n1,2,2020', 'line 1: "src,dst,year" does not say which column is the weight'],
  ['src,from,to\n1,2,3', 'line 1: two columns'],
  ['target,other\n1,2', 'line 1: "target,other" is neither'],
  ['%%MatrixMarket matrix\n3 3 1\n1 2 1', 'line 1: this is a Matrix Market file'],
])('refuses %j', async (text, message) => {
  await expect(edgesOf(text)).rejects.toThrow(`input.txt, ${message}`);
});

test('refuses an endless line', async () => {
  await expect(edgesOf(`1 2\n${'7'.repeat(2 ** 21)}`)).rejects.toThrow('line 2: it is over 1048576 characters long');
});

test('says so when it takes unknown names as a header', async () => {
  const notes = [];
  expect(await edgesOf('follower,followee\n1,2', { warn: (note) => notes.push(note) })).toEqual(['1 2 1']);
  expect(notes).toEqual([expect.stringContaining('"follower,followee" is taken as a header')]);
});

test('counts lines rightly wherever a piece of the file ends', async () => {
  for (let padding = 0; padding < 5; padding++) {
    const text = `#${' '.repeat(padding)}\r\n${'1 2\r\n'.repeat(20_000)}3 x`;
    await expect(edgesOf(text)).rejects.toThrow('line 20002:');
  }
});

test('the fast path gives the numbers that Number gives', () => {
  const decimal = fc.stringMatching(/^\d{1,7}(\.\d{0,7}[1-9])?$/);
  const property = fc.property(fc.nat(), decimal, (id, weight) => {
    const cells = [];
    expect(scanPlainCells(`${id} 1 ${weight}`, cells)).toBe(3);
    expect(cells).toEqual([id, 1, Number(weight)]);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test('reads vertex lists, and keeps every digit of an id', async () => {
  expect(await verticesOf('\uFEFF9007199254740991\r\n\r\n09007199254740993')).toEqual([
    2 ** 53 - 1,
    '9007199254740993',
  ]);
  expect(await verticesOf('label,Id\nnorth gate,4\n')).toEqual([4]);
  await expect(verticesOf('l2\n3')).rejects.toThrow('line 1: "l2" is neither');
  await expect(verticesOf('1,2,3')).rejects.toThrow('line 1: "1,2,3" is neither');
});

test('numbers any ids as a Map would', () => {
  const ids = fc.array(fc.oneof(fc.nat(50), fc.maxSafeNat(), fc.bigInt(2n ** 53n, 2n ** 70n).map(String)), {
    minLength: 1500,
  });
  const property = fc.property(ids, (list) => {
    const numbering = new Numbering();
    for (const id of list) if (numbering.find(id) < 0) numbering.add(id);
    const distinct = [...new Set(list)];
    expect(distinct.map((id) => numbering.find(id))).toEqual([...distinct.keys()]);
    expect(distinct.map((_, vertex) => numbering.idOf(vertex))).toEqual(distinct);
  });
  fc.assert(property, { seed: 1, numRuns: 10 });
});

test('refuses a graph that is missing or empty, an unlisted vertex and a negative weight', async () => {
  const load = (edges, vertices = '') => loadGraph({ edges, vertices, directed: true, weighted: true }, 0, 1);
  await expect(load(`${fileOf('')}.missing`)).rejects.toThrow(/Cannot read .*missing: ENOENT/);
  await expect(load(fileOf('source,target\n'))).rejects.toThrow('holds no edges');
  await expect(load(fileOf('1 2\n2 3'), fileOf('1\n2'))).rejects.toThrow('line 2: vertex 3 is not listed');
  await expect(load(fileOf('1 2 -1'))).rejects.toThrow('line 1: the weight is -1');
});
