import { defineProgram, type Context, type Program, type Received, type StepResult } from '#libs/sdk';
import type { Surroundings } from '../simulated-host.ts';
import { Actor, type Payload, type State, type Testimony } from './actor.ts';
import { collectives } from './collectives.ts';
import type { Plan, Round } from './plan.ts';
import { receiveSome } from './receiving.ts';

/** One small piece of a round. */
async function act(actor: Actor, round: Round): Promise<'idle' | 'roundOver' | undefined> {
  const { comm, state } = actor;
  await actor.consultOutside();
  await actor.maybeSpreadRumour();
  switch (state.stage) {
    case 'send': {
      const next = round.messages.find(({ id, from }) => from === comm.rank && !state.sentIds.has(id));
      if (next) {
        state.sentIds.add(next.id);
        const sent = actor.send(next.to, next.tag, {
          id: next.id,
          hops: 0,
          padding: new Uint8Array(next.paddingBytes),
        });
        if (actor.happens(0.7)) await sent;
        return undefined;
      }
      state.stage = 'receive';
      if (!round.relay) return undefined;
      state.relaysOwed++;
      await actor.send((comm.rank + 1) % comm.size, 'relay', { id: -1, hops: 0 });
      return undefined;
    }
    case 'receive': {
      const expected = round.messages.filter(({ id, to }) => to === comm.rank && !state.consumedIds.has(id));
      if (expected.length > 0) await receiveSome(actor, expected);
      else state.stage = 'collective';
      return undefined;
    }
    case 'collective': {
      if (state.relaysOwed > 0) return 'idle';
      const gave = state.hash;
      if (round.collective) state.collectives.push({ gave, got: await collectives[round.collective].run(actor, gave) });
      state.round++;
      state.stage = 'send';
      return 'roundOver';
    }
  }
}

async function step(actor: Actor): Promise<StepResult> {
  const { plan, state } = actor;
  for (;;) {
    const outcome = await act(actor, plan.rounds[state.round]);
    if (state.round === plan.rounds.length) return 'done';
    if (outcome === 'idle') return 'idle';
    if (plan.style === 'lockstep' ? outcome === 'roundOver' : actor.happens(plan.stepEndRate)) return undefined;
  }
}

/** A program that follows a plan in whatever way timing and chance steer it. Its result is each rank's testimony. */
export function randomProgram(plan: Plan, surroundings: Surroundings): Program {
  const actorIn = (context: Context<object, State>): Actor => new Actor(plan, context, surroundings);
  return defineProgram({
    init: ({ comm }): State => ({
      round: 0,
      stage: 'send',
      hash: comm.rank,
      sentIds: new Set(),
      consumedIds: new Set(),
      serials: Array.from({ length: comm.size }, () => 0),
      relaysOwed: 0,
      probed: undefined,
      half: undefined,
      sent: [],
      consumed: [],
      collectives: [],
      emitted: [],
    }),
    step: (context) => step(actorIn(context)),
    on: {
      relay(context, message: Received<Payload>) {
        actorIn(context).consume(message);
        context.state.relaysOwed--;
      },
      async rumour(context, message: Received<Payload>) {
        const actor = actorIn(context);
        actor.consume(message);
        await actor.consultOutside();
        const hops = message.data.hops - 1;
        if (hops >= 0) await actor.send(actor.choose(plan.size), 'rumour', { id: -1, hops });
      },
    },
    finish: ({ comm, state: { sent, consumed, collectives: joined, emitted } }) =>
      comm.gather<Testimony>({ sent, consumed, collectives: joined, emitted }),
  });
}
