import { ok, strictEqual } from 'node:assert';
import type { Outcome } from '#libs/coordinator';
import { protocols, type ProtocolFactory } from '#libs/runtime';
import { Chance, Purpose } from '../chance.ts';
import { Crashes } from '../crashes.ts';
import type { StoredWave } from '../ledger.ts';
import { Simulation } from '../simulation.ts';
import type { Testimony } from './actor.ts';
import { audit } from './audit.ts';
import { makePlan, type Plan } from './plan.ts';
import { randomProgram } from './program.ts';

/** A run that takes this many events is going round in circles. */
const EVENT_LIMIT = 300_000;
const RESTARTS_AFTERWARDS = 2;

/** How much of each thing happened, so that a test can tell that its faults did. */
export type Tally = Record<
  | 'crashes'
  | 'restarts'
  | 'suspensions'
  | 'fallbacks'
  | 'waves'
  | 'abandonedWaves'
  | 'inexactRestores'
  | 'loggedMessages',
  number
>;

class Trial {
  readonly counts = { crashes: 0, restarts: 0, suspensions: 0 };
  readonly simulation: Simulation;
  private readonly chance: Chance;
  private readonly plan: Plan;
  private readonly crashRate: number;
  private interruptionsLeft: number;
  private lostWave: number | undefined;

  constructor(seed: number, protocol: ProtocolFactory) {
    const plan = (this.plan = makePlan(seed));
    const chance = (this.chance = new Chance(seed, Purpose.faults));
    this.simulation = new Simulation({
      size: plan.size,
      seed,
      args: '{}',
      protocol,
      every: chance.pick([0.1, 1, 5]),
      eagerStillness: chance.happens(0.5),
      loadProgram: (surroundings) => randomProgram(plan, surroundings),
    });
    this.simulation.disk.failureRate = chance.pick([0, 0, 0.1]);
    this.crashRate = chance.pick([0, 0.001, 0.005]);
    this.interruptionsLeft = chance.integer(0, 2);
  }

  private get restorable(): StoredWave[] {
    return [...this.simulation.ledger.waves.values()].filter(
      ({ commit, record }) => commit && record.wave !== this.lostWave,
    );
  }

  async run(): Promise<void> {
    const { ledger } = this.simulation;
    await this.runToEnd(undefined);
    for (let restart = 0; restart < RESTARTS_AFTERWARDS && this.restorable.length > 0; restart++) {
      const inexact = this.restorable.filter(({ commit }) => !commit!.exact);
      await this.runToEnd(this.chance.pick(inexact.length > 0 ? inexact : this.restorable));
    }
    for (const { commit, damage, record } of ledger.waves.values()) {
      ok(damage === undefined || record.wave === this.lostWave, damage);
      ok(
        this.plan.style !== 'lockstep' || commit?.exact !== false,
        `Wave ${record.wave} of a lockstep program is not exact.`,
      );
    }
  }

  private async runToEnd(first: StoredWave | undefined): Promise<void> {
    const { simulation, chance } = this;
    let outcome: Outcome;
    for (let from = first; ;) {
      if (from) this.counts.restarts++;
      const crashes = new Crashes(simulation, chance);
      const eventLimit = simulation.eventCount + EVENT_LIMIT;
      outcome = await simulation.run(from, () => {
        ok(simulation.eventCount < eventLimit, 'The job goes on for ever.');
        this.injectFaults(crashes);
      });
      this.counts.crashes += crashes.count;
      if (outcome.status === 'succeeded' || outcome.status === 'failed') break;
      if (outcome.status === 'suspended') this.counts.suspensions++;
      from = outcome.status === 'cancelled' ? chance.pick(this.restorable) : undefined;
    }
    const unexpected = simulation.failures.find((reason) => !/was killed$|image is lost$/.test(reason));
    ok(unexpected === undefined, unexpected);
    if (outcome.status === 'failed') throw new Error(outcome.error);
    strictEqual(simulation.stalledWaves.size, 0, `Wave ${[...simulation.stalledWaves].join(', ')} never ends.`);
    audit(this.plan, JSON.parse(outcome.result) as Testimony[], simulation.ledger.output);
  }

  private injectFaults(crashes: Crashes): void {
    const { simulation, chance } = this;
    if (chance.happens(this.crashRate) && crashes.tryOne()) this.maybeLoseNewestWave();
    if (this.interruptionsLeft === 0 || !chance.happens(0.002)) return;
    this.interruptionsLeft--;
    simulation.tell(
      chance.pick([
        { type: 'suspend' },
        { type: 'takeWave' },
        { type: 'halt', status: 'cancelled', reason: 'a restart' },
      ] as const),
    );
  }

  /** Only a repeatable program is sure to repeat the output that the lost wave released. */
  private maybeLoseNewestWave(): void {
    const { ledger, disk } = this.simulation;
    const newest = ledger.head === null ? undefined : ledger.waves.get(ledger.head);
    if (this.plan.style !== 'repeatable' || this.counts.restarts > 0 || this.lostWave !== undefined) return;
    if (!newest || newest.record.parent === null) return;
    this.lostWave = newest.record.wave;
    disk.lose(this.chance.pick(newest.commit!.ranks));
  }
}

/** Runs one seed's random program through that seed's faults. It throws, naming the seed, if any promise is broken. */
export async function runTrial(seed: number, protocol: ProtocolFactory = protocols.waves): Promise<Tally> {
  const trial = new Trial(seed, protocol);
  try {
    await trial.run();
  } catch (error) {
    const advice = `Seed ${seed} fails. Run it alone with: npm run simulate -- --from ${seed} --count 1`;
    throw new Error(`${advice}\n${(error as Error).message}`, { cause: error });
  }
  const { ledger, inexactRestores } = trial.simulation;
  const waves = [...ledger.waves.values()];
  const commits = waves.flatMap(({ commit }) => commit ?? []);
  return {
    ...trial.counts,
    fallbacks: waves.filter(({ damage }) => damage !== undefined).length,
    waves: commits.length,
    abandonedWaves: waves.length - commits.length,
    inexactRestores,
    loggedMessages: commits.reduce((sum, { messages }) => sum + messages.length, 0),
  };
}

export async function runTrials(firstSeed: number, count: number, protocol?: ProtocolFactory): Promise<Tally> {
  const total = await runTrial(firstSeed, protocol);
  for (let seed = firstSeed + 1; seed < firstSeed + count; seed++) {
    const tally = await runTrial(seed, protocol);
    for (const name of Object.keys(total) as (keyof Tally)[]) total[name] += tally[name];
  }
  return total;
}
