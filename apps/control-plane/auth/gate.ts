import { hostname, networkInterfaces } from 'node:os';
import { ForbiddenException, UnauthorizedException } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import type { LaunchOptions, Role } from '#libs/contracts';
import { Allowance } from './allowance.ts';
import type { Credentials } from './credentials.ts';
import { roleNeeded } from './policy.ts';

declare module 'fastify' {
  interface FastifyRequest {
    /** Undefined on routes that need no token. */
    role: Role | undefined;
  }
}

function ownNames(boundHost: string): string[] {
  const loopback = ['localhost', '127.0.0.1', '::1'];
  if (boundHost !== '0.0.0.0' && boundHost !== '::') return [...loopback, boundHost];
  const interfaces = Object.values(networkInterfaces()).flatMap((each = []) => each);
  return [...loopback, hostname(), ...interfaces.map(({ address }): string => address)];
}

/** Decides who may call. Submitting a job runs code, so loopback is no excuse. */
export class Gate {
  private readonly hosts: Set<string>;
  // Each kind of caller spends only its own allowance, and the operator needs none, so nobody can lock another out.
  private readonly strangers = new Allowance(10, 100);
  private readonly viewers = new Allowance(200, 1000);
  private readonly scrapers = new Allowance(10, 100);

  constructor(
    private readonly credentials: Credentials,
    { host, allowedHosts }: Pick<LaunchOptions, 'host' | 'allowedHosts'>,
  ) {
    this.hosts = new Set([...ownNames(host), ...allowedHosts].map((name): string => name.toLowerCase()));
  }

  /** Throws unless the request may go on. */
  admit(request: FastifyRequest): void {
    const { method, headers, routeOptions, ip } = request;
    this.checkAddressing(request);
    const needed = roleNeeded(method, routeOptions.url);
    if (needed === 'anyone') return;
    const token = /^Bearer +(.+)$/i.exec(headers.authorization ?? '')?.[1];
    request.role = token === undefined ? undefined : this.credentials.roleOf(token);
    if (request.role === 'operator') return;
    if (request.role === undefined) {
      const problem = `The token is ${token === undefined ? 'missing' : 'wrong or has expired'}.`;
      const advice = `It is the control plane's WAVEMARK_TOKEN, or else the file "token" in its data directory.`;
      this.turnAway(request, new UnauthorizedException(`${problem} ${advice}`));
    }
    (routeOptions.url === '/metrics' ? this.scrapers : this.viewers).spend(ip);
    if (needed === 'operator')
      throw new ForbiddenException('A viewer token only reads. This needs the operator token.');
  }

  turnAway({ ip }: FastifyRequest, refusal: Error): never {
    this.strangers.spend(ip);
    throw refusal;
  }

  private checkAddressing(request: FastifyRequest): void {
    const { origin } = request.headers;
    const host = request.headers.host?.toLowerCase() ?? '';
    // The port is left out, because tunnels and proxies change it.
    if (!this.hosts.has(host.replace(/:\d+$/, '').replace(/^\[(.*)\]$/, '$1'))) {
      const advice = 'Add the name with serve --allow-host.';
      this.turnAway(request, new ForbiddenException(`The Host header does not name this server. ${advice}`));
    }
    if (origin !== undefined && origin !== `http://${host}` && origin !== `https://${host}`) {
      this.turnAway(request, new ForbiddenException('Requests from pages of another origin are refused.'));
    }
  }
}
