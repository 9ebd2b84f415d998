import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Codec, digest, preview, regionOf, ValueError } from './index.ts';
import { anyValue, codec, everything, hexOf } from './values.fixture.ts';

function previewOf(value) {
  const bytes = codec.encode(value, 'message');
  return preview(regionOf(bytes.buffer), 0, bytes.length);
}

// Stored images hold these bytes. A change here needs a new format version.
test('format 1 is fixed', () => {
  expect(hexOf(everything())).toMatchInlineSnapshot(
    `"0121000018000000000000000000f03f010203040506070868690000000000000a00000000000010010808000102110e080a7072696d6974697665730806736861726564080b636f6c6c656374696f6e73080561746f6d7308056572726f720809696e7374616e63657308057669657773120c010204038705f0a20407000000000000f83f07000000000000f87f0700000000000000800801e90901ac200b0801351203110208016e06ac021003110381130181140108016112041a801b080161080167801c82180208013219038118020804636f64651502080a52616e67654572726f72040805737461636b08076d6573736167650804686572650803666172831203170208085061727469636c65110408017808046e657874810116020807436f756e7465728217020800110012041d00081d02021d03081d0804"`,
  );
});

test('the JSON spelling is fixed', () => {
  expect(codec.toJson(everything(), 'state')).toMatchInlineSnapshot(
    `"{"primitives":[{"$undefined":true},null,true,false,7,70000,1.5,{"$number":"NaN"},{"$number":"-0"},"é","€",{"$bigint":"-5"}],"shared":[{"$shared":[1,{"n":-300}]},{"$ref":1},{"n":1}],"collections":{"$Map":[[1,{"$Set":["a"]}]]},"atoms":[{"$Date":"1970-01-01T00:00:00.000Z"},{"$RegExp":["a","g",0]},{"$boxed":2},{"$props":[{"$holes":3},{"2":1}]}],"error":{"$props":[{"$Error":["RangeError",{"stack":"here","message":"far"}]},{"code":3}]},"instances":[{"$class":["Particle",{"x":1,"next":{"$undefined":true}}]},{"$saved":["Counter",2]},{"$class":[null,{}]}],"views":[{"$Float64Array":[1]},{"$Buffer":"aGk="},{"$view":{"type":"ArrayBuffer","buffer":1,"byteOffset":0,"byteLength":8,"bytes":"AQIDBAUGBwg="}},{"$view":{"type":"Uint16Array","buffer":1,"byteOffset":2,"byteLength":4}}]}"`,
  );
});

test("V8's representation does not show", () => {
  const oddNaN = new Float64Array(new BigUint64Array([0xfff8000000000123n]).buffer)[0];
  expect(hexOf(oddNaN)).toBe(hexOf(NaN));
  expect(hexOf([0.5, 1].slice(1))).toBe(hexOf([1]));
  for (const text of ['abc', 'a'.repeat(100)]) expect(hexOf(`€${text}`.slice(1))).toBe(hexOf(text));
});

test('earlier values do not show', () => {
  const manyShapes = Array.from({ length: 2200 }, (_, i) => ({ [`k${i % 1100}`]: 1 }));
  hexOf(manyShapes.toReversed());
  expect(hexOf(manyShapes)).toBe(hexOf(manyShapes, new Codec()));
  fc.assert(
    fc.property(anyValue, (value) => hexOf(value) === hexOf(value, new Codec())),
    { seed: 4 },
  );
});

test('plain data is what JSON.stringify gives, also beside other values', () => {
  fc.assert(
    fc.property(fc.json(), (json) => {
      const value = JSON.parse(json);
      expect(codec.toJson(value, 'result')).toBe(JSON.stringify(value));
      expect(codec.toJson([value, 1n], 'result')).toBe(JSON.stringify([value, { $bigint: '1' }]));
    }),
    { seed: 5 },
  );
});

test('a newer format is refused', () => {
  expect(() => codec.decodeBytes(Uint8Array.of(2, 2))).toThrow(/format 2.*newer Wavemark/);
});

test('every truncation, and any extra byte, is noticed', () => {
  for (const value of [everything(), new Int32Array(3), 'text', 1.5, { a: [1] }]) {
    const bytes = codec.encode(value, 'state');
    for (let end = 0; end < bytes.length; end++) {
      expect(() => codec.decodeBytes(bytes.subarray(0, end))).toThrow(ValueError);
    }
    expect(() => codec.decodeBytes(Uint8Array.of(...bytes, 0))).toThrow(ValueError);
  }
});

test('changed bytes give a value or a ValueError', () => {
  const intact = codec.encode(everything(), 'state');
  const prototypeKeys = Reflect.ownKeys(Object.prototype);
  let refusals = 0;
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(intact.length - 1), fc.nat(255)), { maxLength: 3 }), (changes) => {
      const bytes = intact.slice();
      for (const [at, byte] of changes) bytes[at] = byte;
      for (const read of [() => codec.decodeBytes(bytes), () => preview(regionOf(bytes.buffer), 0, bytes.length)]) {
        try {
          read();
        } catch (error) {
          if (!(error instanceof ValueError)) throw error;
          refusals++;
        }
      }
    }),
    { seed: 6, numRuns: 3000 },
  );
  expect(refusals).toBeGreaterThan(1000);
  expect(Reflect.ownKeys(Object.prototype)).toEqual(prototypeKeys);
});

test.each([
  '{',
  '{"$bigint":""}',
  '{"$number":"12"}',
  '{"$ref":1}',
  '{"$shared":[1,2]}',
  '{"$Map":[[1]]}',
  '{"$Uint8Array":[256]}',
  '{"$Buffer":"!"}',
  '{"$Date":"soon"}',
  '{"$holes":1e12}',
  '{"$class":["Particle",1]}',
  '{"$view":{"type":"Int32Array","buffer":1,"byteOffset":0,"byteLength":3,"bytes":"AAAAAA=="}}',
])('the misspelling %s is refused', (text) => {
  expect(() => codec.fromJson(text)).toThrow(ValueError);
});

test('a preview is one short line', () => {
  expect(previewOf({ to: 'a\n', grid: new Float64Array(1e6), seen: new Map([[1n, undefined]]) })).toBe(
    '{to: "a\\n", grid: Float64Array(1000000) [0, 0, 0, 0, 0, 0, 0, 0, …], seen: Map(1) {1n => undefined}}',
  );
  expect(previewOf(everything().instances)).toBe('[Particle {x: 1, next: undefined}, Counter(2), {}]');
  fc.assert(
    fc.property(anyValue, (value) => previewOf(value).length <= 200 && !previewOf(value).includes('\n')),
    { seed: 7 },
  );
});

test('a digest tells apart parts that run together', () => {
  const inputs = [['ab'], ['a', 'b'], ['ab', ''], [Buffer.from('ab')], ['\ud800'], ['\ud801'], []];
  expect(new Set(inputs.map((parts) => digest(...parts))).size).toBe(inputs.length);
  expect(digest(Buffer.from('ab'))).toBe(digest(Uint8Array.of(97, 98)));
  expect(digest('')).toMatch(/^[0-9a-f]{32}$/);
});
