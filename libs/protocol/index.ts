import type { ProtocolName } from '#libs/contracts';
import { none } from './none.ts';
import type { ProtocolFactory } from './protocol.ts';
import { waves } from './waves.ts';

export type * from './protocol.ts';

export const protocols: Record<ProtocolName, ProtocolFactory> = { none, waves };
