import { createHash, timingSafeEqual } from 'node:crypto';
import { hostname, networkInterfaces } from 'node:os';
import { ForbiddenException, UnauthorizedException } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import type { LaunchOptions } from '#libs/contracts';

function digest(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}

function ownNames(boundHost: string): string[] {
  const loopback = ['localhost', '127.0.0.1', '::1'];
  if (boundHost !== '0.0.0.0' && boundHost !== '::') return [...loopback, boundHost];
  const interfaces = Object.values(networkInterfaces()).flatMap((each = []) => each);
  return [...loopback, hostname(), ...interfaces.map(({ address }): string => address)];
}

/** Decides who may call. Submitting a job runs code, so loopback is no excuse. */
export class Gate {
  private readonly tokenDigest: Buffer;
  private readonly hosts: Set<string>;

  constructor(token: string, { host, allowedHosts }: Pick<LaunchOptions, 'host' | 'allowedHosts'>) {
    this.tokenDigest = digest(token);
    this.hosts = new Set([...ownNames(host), ...allowedHosts].map((name): string => name.toLowerCase()));
  }

  /** Throws unless the request may go on. */
  admit({ headers, routeOptions }: FastifyRequest): void {
    const host = headers.host?.toLowerCase() ?? '';
    // The port is left out, because tunnels and proxies change it.
    if (!this.hosts.has(host.replace(/:\d+$/, '').replace(/^\[(.*)\]$/, '$1'))) {
      throw new ForbiddenException('The Host header does not name this server. Add the name with serve --allow-host.');
    }
    if (headers.origin !== undefined && headers.origin !== `http://${host}` && headers.origin !== `https://${host}`) {
      throw new ForbiddenException('Requests from pages of another origin are refused.');
    }
    if (routeOptions.url === '/healthz') return;
    const token = /^Bearer +(.+)$/i.exec(headers.authorization ?? '')?.[1];
    if (token !== undefined && timingSafeEqual(digest(token), this.tokenDigest)) return;
    throw new UnauthorizedException(
      `The token is ${token === undefined ? 'missing' : 'wrong'}. It is the control plane's WAVEMARK_TOKEN, ` +
        'or else the file "token" in its data directory.',
    );
  }
}
