import { createHash, createHmac, randomBytes, timingSafeEqual } from 'node:crypto';
import { type Grant, type Role, type Ticket, roleSchema } from '#libs/contracts';

const TICKET_LIFE_MS = 3_600_000;
const BROWSER_TOKEN_LIFE_MS = 7 * 24 * 3_600_000;
const MOST_TICKETS = 10_000;

function digest(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}

/** The time that it takes tells nothing of either text, not even its length. */
function same(given: string, expected: string): boolean {
  return timingSafeEqual(digest(given), digest(expected));
}

/**
 * The two lasting tokens, and what stands in for them in a browser. A link holds a ticket that works once, so neither
 * a terminal's log nor a browser's history keeps a credential. The ticket buys a token that expires.
 */
export class Credentials {
  /** By the ticket's digest, oldest first. */
  private readonly tickets = new Map<string, { role: Role; expiresAtMs: number }>();

  constructor(private readonly tokens: Readonly<Record<Role, string>>) {
    if (tokens.operator === tokens.viewer) {
      throw new Error(
        'The viewer token cannot start a control plane. Unset WAVEMARK_TOKEN, or name one that runs with --server.',
      );
    }
  }

  get viewerGrant(): Grant {
    return { token: this.tokens.viewer, role: 'viewer', expiresAtMs: null };
  }

  roleOf(token: string): Role | undefined {
    const expiresAtMs = Number(token.split('.')[1]);
    const holds = (role: Role): boolean =>
      same(token, this.tokens[role]) || (expiresAtMs > Date.now() && same(token, this.browserToken(role, expiresAtMs)));
    return roleSchema.options.find(holds);
  }

  issueTicket(role: Role): Ticket {
    const ticket = randomBytes(16).toString('base64url');
    const expiresAtMs = Date.now() + TICKET_LIFE_MS;
    this.tickets.set(digest(ticket).toString('hex'), { role, expiresAtMs });
    if (this.tickets.size > MOST_TICKETS) this.tickets.delete(this.tickets.keys().next().value!);
    return { ticket, expiresAtMs };
  }

  redeem(ticket: string): Grant | undefined {
    const key = digest(ticket).toString('hex');
    const found = this.tickets.get(key);
    this.tickets.delete(key);
    if (!found || found.expiresAtMs <= Date.now()) return undefined;
    const expiresAtMs = Date.now() + BROWSER_TOKEN_LIFE_MS;
    return { token: this.browserToken(found.role, expiresAtMs), role: found.role, expiresAtMs };
  }

  /** Signed with the role's own token, so it outlives a restart and ends when that token is replaced. */
  private browserToken(role: Role, expiresAtMs: number): string {
    const claim = `${role}.${expiresAtMs}`;
    return `${claim}.${createHmac('sha256', this.tokens[role]).update(claim).digest('base64url')}`;
  }
}
