import { Controller, Get } from '@nestjs/common';
import type { ClusterNode, Page } from '#libs/contracts';
import { Nodes } from './nodes.ts';

@Controller('nodes')
export class NodesController {
  constructor(private readonly nodes: Nodes) {}

  @Get()
  list(): Page<ClusterNode> {
    return { items: this.nodes.list(), next: null };
  }
}
