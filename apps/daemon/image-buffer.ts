import { constants } from 'node:buffer';

/** Room to grow, because copying into fresh memory takes several times as long as into used memory. */
const HEADROOM = 1.25;

export function createImageBuffer(byteLength: number): SharedArrayBuffer {
  const roomy = Math.max(byteLength, Math.min(byteLength * HEADROOM, constants.MAX_LENGTH));
  return new SharedArrayBuffer(Math.ceil(roomy / 8) * 8);
}
