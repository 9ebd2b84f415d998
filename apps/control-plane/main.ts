// `wavemark serve` imports this file and calls `launch`. Other commands start it as a child process.
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import type { LaunchOptions, LaunchOutcome } from '#libs/contracts';
import { Database } from '#libs/database';
import { Programs } from './jobs/programs.ts';
import { setLogLevel } from './log.ts';
import { LocalAgent } from './nodes/local-agent.ts';
import { DataDirectory } from './storage/data-directory.ts';

/** Once listening, the control plane takes over the process: it handles its signals and ends it. */
export async function launch(options: LaunchOptions): Promise<LaunchOutcome> {
  setLogLevel(options.logLevel);
  // The log shares the jobs' disk, and they must outlive its filling up.
  process.stderr.on('error', (): void => {});
  const agent = options.localAgent === 'never' ? undefined : new LocalAgent();
  try {
    const directory = DataDirectory.claim(options.dataDirectory);
    if (!directory) return { type: 'owned', message: DataDirectory.describeOwner(options.dataDirectory) };
    // The ranks' processes, the database and the program get ready while Nest loads.
    if (options.localAgent === 'now') agent!.start(options.expectedRanks);
    const programs = new Programs(directory);
    const anticipating = options.expected && programs.anticipate(options.expected);
    const [database, { serve }] = await Promise.all([
      Database.open(directory.databasePath),
      Promise.resolve(anticipating).then(() => import('./server.ts')),
    ]);
    return { type: 'listening', url: await serve({ options, directory, database, agent, programs }) };
  } catch (error) {
    await agent?.stop();
    return { type: 'refused', message: (error as Error).message };
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  // A batch system signals every process at once. The command that started this one decides what that means.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGUSR1', 'SIGHUP']) process.on(signal, (): void => {});
  // Node reads extra certificates at its start, which doubles it. Only the ranks need them.
  const extraCertificates = process.argv[2];
  if (extraCertificates) process.env.NODE_EXTRA_CA_CERTS = extraCertificates;
  const [options] = (await once(process, 'message')) as [LaunchOptions];
  const outcome = await launch(options);
  process.send!(outcome, (): void => {
    if (outcome.type !== 'listening') process.exit(1);
  });
}
