import { Controller, Get, Header } from '@nestjs/common';
import { Registry } from 'prom-client';
import { type Health, healthSchema } from '#libs/contracts';
import { Operation } from '../openapi/operation.ts';
import { DataDirectory } from '../storage/data-directory.ts';
import { Scraper } from './scraper.ts';

@Controller()
export class MetricsController {
  constructor(
    private readonly scraper: Scraper,
    private readonly directory: DataDirectory,
  ) {}

  @Get('metrics')
  @Header('content-type', Registry.PROMETHEUS_CONTENT_TYPE)
  @Operation('Get metrics for Prometheus', { type: Registry.PROMETHEUS_CONTENT_TYPE })
  scrape(): Promise<string> {
    return this.scraper.scrape();
  }

  @Get('healthz')
  @Operation('See that the control plane answers', { schema: healthSchema })
  health(): Health {
    return { status: 'ok', instance: this.directory.instance };
  }
}
