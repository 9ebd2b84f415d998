import { describe, expect, test } from 'vitest';
import { protocols } from '#libs/runtime';
import { runTrials } from './index.ts';

/** An object that behaves like `target` but for `changes`, each of which is given the target first. */
function altered(target, changes = {}) {
  return new Proxy(target, {
    get(_, name) {
      const member = target[name];
      if (name in changes)
        return typeof member === 'function' ? (...args) => changes[name](target, ...args) : changes[name];
      return typeof member === 'function' ? member.bind(target) : member;
    },
  });
}

function mutant({ protocol, actions }) {
  return (realActions) => altered(protocols.waves(altered(realActions, actions)), protocol);
}

function withCut(change) {
  return {
    save(waves, channels) {
      const saved = waves.save(channels);
      return { ...saved, cut: { ...saved.cut, ...change(channels) } };
    },
  };
}

const REMOVALS = {
  '3: the image holds unconsumed messages': { protocol: withCut(() => ({ messages: [] })) },
  '3: receive counters count only messages from before the wave': {
    protocol: withCut(({ arrived }) => ({ received: arrived })),
  },
  '3: a marker goes down every channel in use': { actions: { sendMarker() {} } },
  '4: late messages are logged': { actions: { storeLog: (real, log) => real.storeLog({ ...log, late: [] }) } },
  '5: early messages go into the image': { protocol: { onDelivery() {} } },
  '5: a probe makes a message early': { protocol: { onProbe() {} } },
  '6: outcomes are journaled': { actions: { storeLog: (real, log) => real.storeLog({ ...log, withJournal: false }) } },
  "6: a sender's stop bit stops the journal": {
    protocol: { onArrival: (waves, message) => waves.onArrival(Object.assign(message, { stamp: message.stamp & ~1 })) },
  },
  '7: a commit awaits the markers': {
    protocol: { onCommand: (waves, command) => waves.onCommand({ ...command, awaitMarkers: [] }) },
  },
  '8: logged messages are put back': {
    protocol: { restore: (waves, cut, late) => ({ ...waves.restore(cut, late), unconsumed: cut.messages }) },
  },
  '8: receive counters advance over logged messages': {
    protocol: { restore: (waves, cut, late) => ({ ...waves.restore(cut, late), arrived: cut.received }) },
  },
  '8: a re-sent early message is dropped': {
    protocol: { onArrival: (waves, message) => waves.onArrival(message) || true },
  },
};

test('random programs keep every promise through random faults', { timeout: 600_000 }, async () => {
  const tally = await runTrials(1, 250);
  for (const [name, count] of Object.entries(tally)) expect(count, name).toBeGreaterThan(5);
});

test('a seed gives the same run every time, also through the wrapper that removes rules', async () => {
  expect(await runTrials(11, 5, mutant({}))).toEqual(await runTrials(11, 5));
});

describe('the simulator fails, naming a seed, without rule', { timeout: 600_000 }, () => {
  test.each(Object.keys(REMOVALS))('%s', async (rule) => {
    await expect(runTrials(1, 500, mutant(REMOVALS[rule]))).rejects.toThrow(/^Seed \d+ fails.*--from \d+/);
  });
});
