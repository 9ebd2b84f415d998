import { Body, Controller, Get, HttpCode, Post, Req, UnauthorizedException } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import {
  type Grant,
  type Identity,
  type SignInRequest,
  type Ticket,
  type TicketRequest,
  grantSchema,
  identitySchema,
  signInRequestSchema,
  ticketRequestSchema,
  ticketSchema,
} from '#libs/contracts';
import { Operation } from '../openapi/operation.ts';
import { VERSION } from '../version.ts';
import { Credentials } from './credentials.ts';
import { Gate } from './gate.ts';

@Controller()
export class AccessController {
  constructor(
    private readonly credentials: Credentials,
    private readonly gate: Gate,
  ) {}

  @Get('me')
  @Operation("Get the role of the caller's token", { schema: identitySchema })
  me(@Req() request: FastifyRequest): Identity {
    return { role: request.role!, version: VERSION };
  }

  @Get('viewer-token')
  @Operation('Get the token that only reads', { schema: grantSchema })
  viewerToken(): Grant {
    return this.credentials.viewerGrant;
  }

  @Post('tickets')
  @Operation('Make a ticket for a dashboard link', { schema: ticketSchema })
  issueTicket(@Body({ schema: ticketRequestSchema }) { role }: TicketRequest): Ticket {
    return this.credentials.issueTicket(role);
  }

  @Post('sign-in')
  @HttpCode(200)
  @Operation('Trade a ticket for a token', { schema: grantSchema })
  signIn(@Body({ schema: signInRequestSchema }) { ticket }: SignInRequest, @Req() request: FastifyRequest): Grant {
    const refusal = 'This link has been used or has expired. Get a new one with: wavemark dashboard';
    return this.credentials.redeem(ticket) ?? this.gate.turnAway(request, new UnauthorizedException(refusal));
  }
}
