import { Controller, Get, Header } from '@nestjs/common';
import { Registry } from 'prom-client';
import { DataDirectory } from '../storage/data-directory.ts';
import { Metrics } from './metrics.ts';

@Controller()
export class MetricsController {
  constructor(
    private readonly metrics: Metrics,
    private readonly directory: DataDirectory,
  ) {}

  @Get('metrics')
  @Header('content-type', Registry.PROMETHEUS_CONTENT_TYPE)
  scrape(): Promise<string> {
    return this.metrics.registry.metrics();
  }

  @Get('healthz')
  health(): { status: 'ok'; instance: string } {
    return { status: 'ok', instance: this.directory.instance };
  }
}
