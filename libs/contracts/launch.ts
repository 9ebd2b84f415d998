/** All that decides whether a program can run. Paths are absolute. */
export interface ProgramRequest {
  readonly program: string;
  readonly cwd: string;
  readonly env: Record<string, string>;
  readonly args: Record<string, unknown>;
  readonly argText: Record<string, string>;
}

export type LogLevel = 'debug' | 'info' | 'warn' | 'error';

/** How the CLI starts a control plane. */
export interface LaunchOptions {
  readonly dataDirectory: string;
  readonly host: string;
  /** Null: the default port. */
  readonly port: number | null;
  /** Names besides the machine's own under which clients reach it. */
  readonly allowedHosts: readonly string[];
  /** An embedded control plane ends once no command and no job needs it. */
  readonly embedded: boolean;
  readonly logLevel: LogLevel;
  readonly localAgent: 'now' | 'whenNeeded' | 'never';
  /** How many ranks are about to be asked for. Their processes start while the control plane does. */
  readonly expectedRanks?: number;
  /** What is about to be submitted. It is bundled and checked while the control plane starts. */
  readonly expected?: ProgramRequest;
}

/** `owned`: another control plane has the data directory. */
export type LaunchOutcome =
  | { readonly type: 'listening'; readonly url: string }
  | { readonly type: 'owned' | 'refused'; readonly message: string };

/** What the control plane's entry point exports. */
export interface Launcher {
  launch(options: LaunchOptions): Promise<LaunchOutcome>;
}

/** `control-plane.json` in the data directory. It is current if `/healthz` at its URL names the same instance. */
export interface Ownership {
  readonly url: string;
  readonly pid: number;
  readonly instance: string;
}
