export type { Extension, ValueClass } from './classes.ts';
export { Codec } from './codec.ts';
export { digest } from './digest.ts';
export { ValueError } from './errors.ts';
export { visibleByteLength } from './header.ts';
export { preview } from './preview.ts';
export { regionOf } from './region.ts';
export { isTypedArray, type TypedArray } from './views.ts';
