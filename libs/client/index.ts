export type {
  Attempt,
  ClusterNode,
  Grant,
  Identity,
  Job,
  JobRequest,
  JobStatus,
  LogFilter,
  LogLine,
  Message,
  Output,
  OutputFilter,
  Page,
  Problem,
  Rank,
  RestartPlan,
  RestartRequest,
  Role,
  Sample,
  ServerEvent,
  StartedJob,
  Timeline,
  Traffic,
  WarnStage,
  WarnState,
  Wave,
  WaveDetail,
  WaveSpan,
  WaveStatus,
} from '#libs/contracts';
export { type ActionOptions, Client, type ListOptions, type Session } from './client.ts';
export { ApiError, ConnectionError } from './errors.ts';
export type { FollowOptions } from './events.ts';
export type { Exchange } from './exchange.ts';
export { type Paging, all, pages } from './pages.ts';
