import { describe, expect, test } from 'vitest';
import { protocols } from './index.ts';
import { stampOf } from './stamp.ts';

/** A protocol whose actions are written down as text. */
function setUp() {
  const actions = [];
  const stored = [];
  const protocol = protocols.waves({
    digest: ({ body }) => `digest of ${body}`,
    keep: (message) => (message.kept = true),
    sendMarker: (peer, wave) => actions.push(`marker ${wave} to ${peer}`),
    report: ({ type }) => actions.push(`report ${type}`),
    startJournal: () => actions.push('start journal'),
    stopJournal: () => actions.push('stop journal'),
    storeLog: (log) => stored.push(log),
    discard: () => actions.push('discard'),
    diverge: (reason) => actions.push(`diverge: ${reason}`),
  });
  const at = (step, point = {}) => protocol.atSafePoint({ step, stepping: true, nextForHandler: undefined, ...point });
  const save = (channels = {}) => protocol.save({ arrived: [0, 0, 0], unconsumed: [], peersSentTo: [], ...channels });
  const command = (type, wave, fields = {}) => protocol.onCommand({ type, wave, ...fields });
  return { protocol, actions, stored, at, save, command };
}

function message(source, sequence, wave, fields = {}) {
  return { source, sequence, stamp: stampOf(wave, false), byteLength: 8, forHandler: false, body: 'a', ...fields };
}

function savedIn(wave) {
  const rank = setUp();
  rank.command('warn', wave);
  rank.save();
  rank.actions.length = 0;
  return rank;
}

describe('rule 1: warn', () => {
  test.each([
    ['the scheduler', ({ command }) => command('warn', 3)],
    ['a marker', ({ protocol }) => protocol.onMarker(1, 3)],
    ['a message', ({ protocol }) => protocol.onArrival(message(1, 0, 3))],
  ])('%s warns a rank', (_, warn) => {
    const rank = setUp();
    expect(rank.at(0)).toBe('go');
    warn(rank);
    expect(rank.at(0)).toBe('hold');
    expect(rank.save().cut.wave).toBe(3);
  });

  test("a higher number discards the previous wave's early set, log and journal", () => {
    const { protocol, command, save, actions, stored } = setUp();
    command('warn', 1);
    protocol.onDelivery(message(1, 0, 1));
    save();
    protocol.onArrival(message(2, 0, 0));
    actions.length = 0;
    command('warn', 2);
    expect(actions).toEqual(['stop journal', 'discard']);
    expect(save().cut.early).toEqual([]);
    command('allSaved', 2, { exact: true, awaitMarkers: [] });
    expect(stored).toMatchObject([{ wave: 2, late: [] }]);
  });

  test("an abandoned wave's markers and notices do nothing to the next", () => {
    const { protocol, command, stored } = savedIn(2);
    command('allSaved', 2, { exact: true, awaitMarkers: [1] });
    protocol.onMarker(1, 1);
    command('abandon', 1);
    expect(stored).toEqual([]);
    protocol.onMarker(1, 2);
    expect(stored).toHaveLength(1);
  });

  test('a wave that has been abandoned does not warn again', () => {
    const { protocol, command, at } = setUp();
    command('warn', 1);
    command('abandon', 1);
    protocol.onMarker(1, 1);
    expect(at(0)).toBe('go');
  });

  test('a marker that arrives before the save is remembered', () => {
    const { protocol, command, save, stored } = setUp();
    protocol.onMarker(2, 1);
    expect(save().markersFrom).toEqual([2]);
    command('allSaved', 1, { exact: true, awaitMarkers: [2] });
    expect(stored).toHaveLength(1);
  });
});

describe('rule 2: aim', () => {
  function aimedAt(step) {
    const rank = setUp();
    rank.command('aim', 1, { step });
    return rank;
  }

  test('a rank steps on to the aim, and saves there or past it', () => {
    expect([9, 10, 11].map((step) => aimedAt(10).at(step))).toEqual(['go', 'save', 'save']);
  });

  test('an idle or done rank saves at once', () => {
    expect(aimedAt(10).at(2, { stepping: false })).toBe('save');
  });

  test("a rank saves before a handler gets one of the wave's messages", () => {
    expect(aimedAt(10).at(2, { nextForHandler: message(1, 0, 0) })).toBe('go');
    expect(aimedAt(10).at(2, { nextForHandler: message(1, 0, 1) })).toBe('save');
  });

  test('a rank gives up the aim once the wave cannot be exact', () => {
    const { protocol, at } = aimedAt(10);
    protocol.onDelivery(message(1, 0, 1));
    expect(at(2)).toBe('save');
  });
});

describe('rule 3: save', () => {
  test('the image holds and counts only messages from before the wave', () => {
    const { protocol, save } = setUp();
    const unconsumed = [message(1, 4, 0), message(1, 5, 1), message(1, 6, 1), message(2, 0, 0)];
    for (const each of unconsumed) protocol.onArrival(each);
    const { cut } = save({ arrived: [0, 7, 1], unconsumed });
    expect(cut).toEqual({ wave: 1, received: [0, 5, 1], messages: [unconsumed[0], unconsumed[3]], early: [] });
  });

  test('a marker goes down every channel in use, and later messages carry the wave', () => {
    const { protocol, command, save, actions } = setUp();
    command('warn', 4);
    expect(protocol.stamp).toBe(stampOf(0, true));
    expect(save({ peersSentTo: [2, 0] }).markersTo).toEqual([2, 0]);
    expect(actions.slice(-3)).toEqual(['marker 4 to 2', 'marker 4 to 0', 'start journal']);
    expect(protocol.stamp).toBe(stampOf(4, false));
  });
});

describe('rule 4: late messages', () => {
  test('they are delivered and logged, and messages of the wave are only delivered', () => {
    const { protocol, command, stored } = savedIn(2);
    const late = message(1, 0, 1);
    expect([protocol.onArrival(late), protocol.onArrival(message(2, 0, 2))]).toEqual([true, true]);
    command('allSaved', 2, { exact: true, awaitMarkers: [] });
    expect(stored[0].late).toEqual([{ ...late, kept: true }]);
  });

  test('a log past its limit fails the wave, and is not stored', () => {
    const { protocol, command, actions, stored } = savedIn(1);
    for (let sequence = 0; sequence < 3; sequence++)
      protocol.onArrival(message(1, sequence, 0, { byteLength: 2 ** 29 }));
    expect(actions).toEqual(['report waveFailed']);
    command('allSaved', 1, { exact: true, awaitMarkers: [] });
    expect(stored).toEqual([]);
  });
});

describe('rule 5: early messages', () => {
  test('they are a set, because tags let a program consume out of order', () => {
    const { protocol, save } = setUp();
    const [passedOver, consumed] = [message(1, 0, 1), message(1, 1, 1, { body: 'b' })];
    for (const each of [passedOver, consumed]) protocol.onArrival(each);
    protocol.onDelivery(consumed);
    const { cut } = save({ arrived: [0, 2, 0], unconsumed: [passedOver] });
    expect(cut).toMatchObject({ early: [[1, 1, 'digest of b']], messages: [], received: [0, 0, 0] });
  });

  test("a probe makes its message early, with the channel's earlier ones that are not for handlers", () => {
    const { protocol, save } = setUp();
    const unconsumed = [
      message(1, 0, 1),
      message(1, 1, 1, { forHandler: true }),
      message(1, 2, 1),
      message(1, 3, 1),
      message(2, 0, 1),
    ];
    for (const each of unconsumed) protocol.onArrival(each);
    protocol.onProbe(unconsumed[2]);
    const { cut } = save({ arrived: [0, 4, 1], unconsumed });
    expect(cut.messages).toEqual([unconsumed[0], unconsumed[2]]);
    expect(cut.early.map(([, sequence]) => sequence)).toEqual([0, 2]);
  });
});

describe('rule 6: the journal', () => {
  test.each([
    ['the scheduler', ({ command }) => command('allSaved', 2, { exact: false, awaitMarkers: [1] })],
    ["a sender's bit", ({ protocol }) => protocol.onArrival(message(1, 0, 2, { stamp: stampOf(2, true) }))],
    ['the finish (rule 9)', ({ protocol }) => protocol.onFinish()],
  ])('%s stops it, and the rank then says so on its own messages', (_, stop) => {
    const rank = savedIn(2);
    stop(rank);
    expect(rank.actions).toEqual(['stop journal']);
    expect(rank.protocol.stamp).toBe(stampOf(2, true));
  });

  test("an older wave's bit does not stop it", () => {
    const { protocol, actions } = savedIn(2);
    protocol.onArrival(message(1, 0, 1, { stamp: stampOf(1, true) }));
    expect(actions).toEqual([]);
  });
});

describe('rule 7: commit', () => {
  test('the log is stored when all have saved and the last awaited marker is in', () => {
    const { protocol, command, stored } = savedIn(1);
    protocol.onMarker(1, 1);
    command('allSaved', 1, { exact: false, awaitMarkers: [1, 2] });
    expect(stored).toEqual([]);
    protocol.onMarker(2, 1);
    expect(stored).toEqual([{ wave: 1, late: [], markersFrom: [1, 2], withJournal: true }]);
    expect(protocol.listening).toBe(false);
  });

  test('an exact wave drops its journal', () => {
    const { command, stored } = savedIn(1);
    command('allSaved', 1, { exact: true, awaitMarkers: [] });
    expect(stored[0].withJournal).toBe(false);
  });
});

describe('rule 8: restore', () => {
  const held = message(1, 2, 4);
  const late = [message(1, 3, 4), message(1, 4, 4)];
  const cut = { wave: 5, received: [0, 3, 0], messages: [held], early: [[2, 1, 'digest of a']] };

  test('logged messages follow the held ones, and the counters advance over them', () => {
    expect(setUp().protocol.restore(cut, late)).toEqual({ arrived: [0, 5, 0], unconsumed: [held, ...late] });
  });

  test('a re-sent early message is outstanding until it comes, and is then dropped', () => {
    const { protocol } = setUp();
    protocol.restore(cut, late);
    expect(protocol.onArrival(message(2, 0, 5))).toBe(true);
    expect(protocol.outstanding).toBe('message 1 from rank 2 has not been sent again');
    expect(protocol.onArrival(message(2, 1, 5))).toBe(false);
    expect(protocol.outstanding).toBeUndefined();
  });

  test('one with other contents is a divergence', () => {
    const { protocol, actions } = setUp();
    protocol.restore(cut, late);
    protocol.onArrival(message(2, 1, 5, { body: 'b' }));
    expect(actions).toEqual([expect.stringMatching(/^diverge: message 1 from rank 2 differs/)]);
  });
});

test('rule 9: a rank that has not saved by the finish never does', () => {
  const { protocol, command, at } = setUp();
  command('aim', 1, { step: 0 });
  protocol.onFinish();
  expect(at(3)).toBe('go');
});
