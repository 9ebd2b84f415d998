import { Controller, Get, Inject, type Type } from '@nestjs/common';
import { z } from 'zod';
import { RawJson } from '../http/json.ts';
import { buildDocument } from './document.ts';
import { Operation } from './operation.ts';

@Controller()
export class OpenApiController {
  private document: RawJson | undefined;

  constructor(@Inject('controllers') private readonly controllers: Type[]) {}

  @Get('openapi.json')
  @Operation('Get this document', { schema: z.unknown() })
  openApi(): RawJson {
    return (this.document ??= new RawJson(JSON.stringify(buildDocument(this.controllers))));
  }
}
