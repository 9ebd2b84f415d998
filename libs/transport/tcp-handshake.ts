import { randomBytes, timingSafeEqual } from 'node:crypto';
import type { Socket } from 'node:net';
import { prove, PROOF_BYTES } from './proof.ts';
import type { Identity } from './types.ts';

const HANDSHAKE_TIMEOUT_MS = 30_000;
const NONCE_BYTES = 16;
const RANK_BYTES = 4;

// The listener sends a nonce. The dialer answers with its rank, a nonce and a proof, and the listener with a proof.
// Each proof covers both nonces, both ranks and the attempt, so it is of no use on any other connection.

/** Resolves once the other end has shown that it is `peer` in this attempt. */
export function greet(socket: Socket, self: Identity, peer: number): Promise<void> {
  return withDeadline(socket, async () => {
    const nonce = randomBytes(NONCE_BYTES);
    const nonces = Buffer.concat([await readExactly(socket, NONCE_BYTES), nonce]).toString('hex');
    const rank = Buffer.alloc(RANK_BYTES);
    rank.writeUInt32LE(self.rank);
    socket.write(Buffer.concat([rank, nonce, prove(self, 'dial', self.rank, peer, nonces)]));
    checkProof(await readExactly(socket, PROOF_BYTES), prove(self, 'accept', self.rank, peer, nonces));
  });
}

/** Resolves with the dialer's rank, once it has shown that it belongs to this attempt. */
export function admit(socket: Socket, self: Identity): Promise<number> {
  return withDeadline(socket, async () => {
    const nonce = randomBytes(NONCE_BYTES);
    socket.write(nonce);
    const hello = await readExactly(socket, RANK_BYTES + NONCE_BYTES + PROOF_BYTES);
    const peer = hello.readUInt32LE();
    const nonces = Buffer.concat([nonce, hello.subarray(RANK_BYTES, -PROOF_BYTES)]).toString('hex');
    checkProof(hello.subarray(-PROOF_BYTES), prove(self, 'dial', peer, self.rank, nonces));
    socket.write(prove(self, 'accept', peer, self.rank, nonces));
    return peer;
  });
}

function checkProof(given: Buffer, expected: Buffer): void {
  if (given.length !== expected.length || !timingSafeEqual(given, expected)) {
    throw new Error('the other end belongs to another job, attempt or rank');
  }
}

async function withDeadline<T>(socket: Socket, handshake: () => Promise<T>): Promise<T> {
  const giveUp = (): void => void socket.destroy(new Error(`no handshake within ${HANDSHAKE_TIMEOUT_MS / 1000} s`));
  const timer = setTimeout(giveUp, HANDSHAKE_TIMEOUT_MS);
  try {
    return await handshake();
  } finally {
    clearTimeout(timer);
  }
}

async function readExactly(socket: Socket, byteLength: number): Promise<Buffer> {
  const bytes = await new Promise<Buffer | undefined>((resolve) => {
    const check = (): void => {
      const read = socket.read(byteLength) as Buffer | null;
      if (read === null && !socket.destroyed) return;
      socket.off('readable', check).off('close', check);
      resolve(read ?? undefined);
    };
    socket.on('readable', check).on('close', check);
    check();
  });
  if (bytes?.length === byteLength) return bytes;
  throw socket.errored ?? new Error('the handshake was refused: the other end has left, or belongs to another attempt');
}
