import { answerOf, killRanks } from './faults.ts';
import { expect, test, until } from './support/index.ts';

for (const transport of ['shm', 'tcp']) {
  test(`messages leave while their sender computes without yielding, over ${transport}`, async ({ wavemark }) => {
    const program = wavemark.write(
      'busy.ts',
      `import { existsSync, writeFileSync } from 'node:fs';
      export default {
        async finish({ comm }) {
          if (comm.rank === 0) {
            comm.send(1, 'small');
            for (let count = 0; count < 3; count++) comm.send(1, new Uint8Array(8e6));
            while (!existsSync('received'));
            return 'released';
          }
          for (let count = 0; count < 4; count++) await comm.recv(0);
          writeFileSync('received', '');
        },
      };`,
    );
    const command = await wavemark.run(['run', program, '-n', '2', '--transport', transport, '--json']);
    expect([command.status, command.result]).toEqual([0, 'released']);
  });
}

test('a rank that computes past the heartbeat timeout lives, logs, and is named by the wave that waits', async ({
  wavemark,
}) => {
  const program = wavemark.write(
    'long.ts',
    `import { existsSync } from 'node:fs';
    export default {
      async step({ comm, step }) {
        if (comm.rank === 1 && step === 0) {
          console.log('computing');
          for (const until = process.uptime() + 11; process.uptime() < until || !existsSync('go'); );
        }
        await comm.barrier();
        if (await comm.bcast(existsSync('stop'))) return 'done';
      },
    };`,
  );
  const { api } = await wavemark.serve();
  const job = await api.submit({ program, ranks: 2, every: 'off' });
  await expect.poll(() => api.all(`/jobs/${job}/logs`)).toMatchObject([{ rank: 1, line: 'computing' }]);
  await expect.poll(async () => (await api.ranks(job))[0].waitingFor).toBe('barrier() for rank 1');

  const { wave } = await api.ok('POST', `/jobs/${job}/waves`);
  await expect.poll(async () => (await api.ok('GET', `/jobs/${job}/waves/${wave}`)).ranks[1].stage).toBe('saving');
  wavemark.write('go');
  await api.untilJob(job, ({ lastWave }) => lastWave === wave);
  wavemark.write('stop');
  expect(await api.untilJob(job, 'succeeded')).toMatchObject({ attempt: 1 });
});

test("a wait on the program's own timer is no deadlock", async ({ wavemark }) => {
  const program = wavemark.write(
    'patient.ts',
    `export default {
      async finish({ comm }) {
        const reply = comm.recv();
        await new Promise((resolve) => setTimeout(resolve, 1000));
        await comm.send(1 - comm.rank, 'late');
        return (await reply).data;
      },
    };`,
  );
  expect((await wavemark.run(['run', program, '-n', '2', '--json'])).result).toBe('late');
});

test('under a flood the waves commit, and the receiver holds only a window of it', async ({ wavemark }) => {
  const program = wavemark.write(
    'flood.ts',
    `import { existsSync } from 'node:fs';
    export default {
      init: () => ({ count: 0 }),
      async step({ comm, state, record }) {
        if (comm.rank > 0) return 'done';
        if (state.count % 100 === 0 && (await record(() => existsSync('stop')))) return 'done';
        await comm.send(1, new Float64Array(1000).fill(state.count++), 'drop');
      },
      on: {
        drop({ state }, { data }) {
          if (data[999] !== state.count++) throw new Error('out of order');
          Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
        },
      },
      finish: ({ comm, state }) => comm.allgather(state.count),
    };`,
  );
  const { api } = await wavemark.serve();
  const job = await api.submit({ program, ranks: 2, every: '50ms' });
  await api.untilJob(job, ({ lastWave, step }) => lastWave >= 5 && step > 1000);
  wavemark.write('stop');
  const { result } = await answerOf(api, job);
  expect(result[1]).toBe(result[0]);
  const largest = Math.max(...(await api.waves(job)).map(({ stateBytes }) => stateBytes));
  expect(largest).toBeGreaterThan(100_000);
  expect(largest).toBeLessThan(3e6);
});

test('a program sees its --env and not the token, and a process that it starts ends with the job', async ({
  wavemark,
}) => {
  const program = wavemark.write(
    'child.ts',
    `import { spawn } from 'node:child_process';
    export default { finish: () => [spawn('sleep', ['600']).pid > 0, process.env.COLOUR, process.env.WAVEMARK_TOKEN ?? null] };`,
  );
  const command = await wavemark.run(['run', program, '-n', '1', '--json', '--env', 'COLOUR=teal'], {
    WAVEMARK_TOKEN: 'a-secret-long-enough-to-use',
  });
  expect(command.result).toEqual([true, 'teal', null]);
  await wavemark.untilNoProcess();
});

test('calls that complete at once still let timers run', async ({ wavemark }) => {
  const program = wavemark.write(
    'eager.ts',
    `export default {
      async finish({ comm, record }) {
        const loops = [() => comm.allreduce(1, 'sum'), () => comm.sendrecv(0, 1, 0), () => record(() => 1)];
        for (const loop of loops) for (const signal = AbortSignal.timeout(20); !signal.aborted; ) await loop();
        return loops.length;
      },
    };`,
  );
  expect((await wavemark.run(['run', program, '-n', '1', '--json'])).result).toBe(3);
});

test("background timers do not draw from the hooks' random stream", async ({ wavemark }) => {
  const program = wavemark.write(
    'noisy.ts',
    `import { setTimeout as sleep } from 'node:timers/promises';
    let draws = 0;
    export default {
      args: { noisy: false },
      setup({ args }) {
        const again = () => setTimeout(() => (Math.random(), draws++, again()), 1);
        if (args.noisy) [again(), setInterval(Math.random, 1)];
      },
      async finish({ args }) {
        while (args.noisy && draws < 5) await sleep(5);
        return new Promise((resolve) => setTimeout(() => resolve(Math.random())));
      },
    };`,
  );
  const run = (noisy) => wavemark.run(['run', program, '-n', '1', '--seed', '1', '--json', '--arg', `noisy=${noisy}`]);
  const { result } = await run(false);
  expect(result).toBeGreaterThan(0);
  expect((await run(true)).result).toBe(result);
});

test('survivors that are stuck in a native call, or have child processes, are replaced within the attempt', async ({
  wavemark,
}) => {
  const program = wavemark.write(
    'entangled.ts',
    `import { execFileSync, spawn } from 'node:child_process';
    export default {
      async step({ comm }) {
        console.log(comm.rank === 1 ? spawn('sleep', ['600']).pid : 'waiting');
        if (comm.rank > 1) execFileSync('sleep', ['600']);
        await new Promise((resolve) => setTimeout(resolve, 600_000));
      },
    };`,
  );
  const { api } = await wavemark.serve();
  const job = await api.submit({ program, ranks: 6 });
  const lines = await until('every rank to be in its step', async () => {
    const logged = await api.all(`/jobs/${job}/logs`);
    return logged.length === 6 && logged;
  });
  const child = Number(lines.find(({ rank }) => rank === 1).line);
  expect(wavemark.processes()).toContain(child);

  await killRanks(api, job, [0]);
  expect(await api.job(job)).toMatchObject({ attempt: 2 });
  expect(wavemark.processes()).not.toContain(child);
});
