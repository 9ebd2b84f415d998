import { type AgentCommand, type AgentMessage, type ClusterNode, agentMessageSchema } from '#libs/contracts';
import { log, logFailure } from '../log.ts';
import type { LocalAgent } from './local-agent.ts';

/** A job that has, or wants, ranks on the nodes. */
export interface Tenant {
  readonly ranksPlaced: number;
  onAgentConnected(): void;
  onAgentMessage(message: Exclude<AgentMessage, { type: 'hello' }>, host: string): void;
  onAgentLost(reason: string): void;
}

/** The agents that can run ranks: at most one, the local agent. */
export class Nodes {
  private readonly tenants = new Map<string, Tenant>();
  private connected: { readonly name: string; readonly slots: number } | undefined;

  constructor(private readonly agent: LocalAgent | undefined) {
    agent?.listen((message): void => this.onMessage(message));
    agent?.on('exit', (reason): void => {
      this.connected = undefined;
      if (this.tenants.size > 0) log('warn', 'agent lost', { reason });
      for (const tenant of this.tenants.values()) tenant.onAgentLost(reason);
    });
  }

  list(): ClusterNode[] {
    if (!this.connected) return [];
    const { name, slots } = this.connected;
    const used = [...this.tenants.values()].reduce((sum, { ranksPlaced }): number => sum + ranksPlaced, 0);
    return [{ name, status: 'connected', slots, used }];
  }

  admit(job: string, tenant: Tenant): void {
    this.tenants.set(job, tenant);
    if (this.connected) tenant.onAgentConnected();
    else this.agent?.start();
  }

  dismiss(job: string): void {
    this.tenants.delete(job);
  }

  /** False when there is no agent to hear it. */
  send(command: AgentCommand): boolean {
    if (command.type === 'assign') this.agent?.start();
    this.agent?.send(command);
    return this.agent?.started ?? false;
  }

  async stop(): Promise<void> {
    await this.agent?.stop();
  }

  private onMessage(unchecked: unknown): void {
    const { data: message, error } = agentMessageSchema.safeParse(unchecked);
    if (!message) return logFailure('agent message not understood', error.message);
    if (message.type !== 'hello') return this.tenants.get(message.job)?.onAgentMessage(message, this.connected!.name);
    this.connected = message;
    for (const tenant of this.tenants.values()) tenant.onAgentConnected();
  }
}
