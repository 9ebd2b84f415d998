import type { Any } from '#libs/comm';

export type {
  Any,
  Comm,
  Filled,
  Located,
  NamedOperator,
  Operator,
  Packer,
  Parcel,
  Peer,
  Phase,
  Probed,
  Received,
  Tag,
} from '#libs/comm';
export { cartesian, type Grid, type GridOptions } from './grid.ts';
export {
  defineProgram,
  type Context,
  type InitContext,
  type Program,
  type SetupContext,
  type StepResult,
} from './program.ts';

/**
 * Matches any source or any tag.
 * @example const { source, data } = await comm.recv(ANY, 'result');
 */
export const ANY = Symbol.for('wavemark.ANY') as Any;
