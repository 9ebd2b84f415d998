import { Controller, Get } from '@nestjs/common';
import { type ClusterNode, type Page, clusterNodeSchema } from '#libs/contracts';
import { Operation } from '../openapi/operation.ts';
import { Nodes } from './nodes.ts';

@Controller('nodes')
export class NodesController {
  constructor(private readonly nodes: Nodes) {}

  @Get()
  @Operation('List the agents that can run ranks', { pageOf: clusterNodeSchema })
  list(): Page<ClusterNode> {
    return { items: this.nodes.list(), next: null };
  }
}
