// The ways in which a random program receives. Each is given messages that are sure to come, and may get others.
import { ANY, type Any, type Tag } from '#libs/sdk';
import type { Actor, Payload } from './actor.ts';
import type { PlannedMessage } from './plan.ts';

type Way = (actor: Actor, first: PlannedMessage, second: PlannedMessage | undefined) => Promise<void>;

function loosen(actor: Actor, { from, tag }: PlannedMessage): [number | Any, Tag | Any] {
  return [
    actor.racy && actor.happens(0.6) ? ANY : from,
    actor.plan.style !== 'lockstep' && actor.happens(0.4) ? ANY : tag,
  ];
}

const named: Way = async (actor, { from, tag }) => actor.consume(await actor.comm.recv<Payload>(from, tag));

const wildcard: Way = async (actor, message) => {
  const [from, tag] = loosen(actor, message);
  const received = await actor.comm.recv<Payload>(from, tag);
  // With no tag to pass any over, it must be the oldest from its sender.
  if (tag === ANY) {
    const planned = actor.plan.rounds.flatMap(({ messages }) => messages);
    const skipped = planned.find(
      ({ id, from: sender, to }) =>
        sender === received.source &&
        to === actor.comm.rank &&
        id < received.data.id &&
        !actor.state.consumedIds.has(id),
    );
    if (skipped) throw new Error(`Message ${received.data.id} overtook message ${skipped.id}.`);
  }
  actor.consume(received);
};

/** Two receives at once. Which ends first steers the rank, and so does a send that races with them. */
const racing: Way = async (actor, first, second) => {
  if (!second) return named(actor, first, second);
  const receives = [
    actor.comm.recv<Payload>(first.from, first.tag),
    actor.comm.recv<Payload>(...loosen(actor, second)),
  ];
  const watchers = receives.map((receive, index) => receive.then(() => actor.mix(index)));
  const rumour = actor.maybeSpreadRumour().then(() => actor.mix(7));
  await Promise.race([...watchers, rumour]);
  await Promise.all([rumour, actor.maybeSpreadRumour()]);
  for (const received of await Promise.all(receives)) actor.consume(received);
};

/** Leaves the message where it is, perhaps across a safe point. */
const probing: Way = async (actor, message) => {
  const found = await actor.comm.probe(...loosen(actor, message));
  actor.mix(found ? found.source + 1 : 0);
  if (found) actor.state.probed = { source: found.source, tag: found.tag };
};

const impatient: Way = async (actor, message) => {
  const controller = new AbortController();
  void actor.surroundings.sleep(actor.surroundings.unrecordedRandom()).then(() => controller.abort('late'));
  try {
    actor.consume(await actor.comm.recv<Payload>(...loosen(actor, message), { signal: controller.signal }));
  } catch (error) {
    if (error !== 'late') throw error;
    actor.mix(13);
  }
};

export async function receiveSome(actor: Actor, expected: readonly PlannedMessage[]): Promise<void> {
  const { probed } = actor.state;
  if (probed && !(await actor.comm.probe(probed.source, probed.tag))) {
    throw new Error(`A message from rank ${probed.source} that a probe showed is no longer there.`);
  }
  const first = expected[actor.choose(expected.length)];
  const second = expected.find((message) => message !== first);
  const ways = actor.racy ? [named, wildcard, wildcard, racing, probing, probing, impatient] : [named, wildcard];
  await ways[actor.choose(ways.length)](actor, first, second);
}
