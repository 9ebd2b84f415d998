import { Readable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type {
  LogFilter,
  LogLine,
  LogsQuery,
  OrderedQuery,
  Output,
  OutputFilter,
  OutputQuery,
  Page,
} from '#libs/contracts';
import { Database, mapPage } from '#libs/database';
import { RawJson } from '../http/json.ts';
import { JobQueries } from '../jobs/job-queries.ts';

const DOWNLOAD_PAGE = 2000;

/** Streams a list up to `lastId`, so that it ends even while the job prints faster than it is read. */
function download<Item extends { id: number }>(
  read: (paging: OrderedQuery) => Page<Item>,
  lastId: number,
  toLine: (item: Item) => string,
): Readable {
  async function* pages(): AsyncGenerator<string> {
    for (let cursor = 0; cursor < lastId; await setImmediate()) {
      const { items, next } = read({ cursor, limit: DOWNLOAD_PAGE, order: 'asc' });
      yield items.map((item): string => `${toLine(item)}\n`).join('');
      cursor = Number(next ?? lastId);
    }
  }
  return Readable.from(pages(), { objectMode: false });
}

/** What a job has emitted and printed. */
@Injectable()
export class Transcripts {
  constructor(
    private readonly database: Database,
    private readonly jobs: JobQueries,
  ) {}

  output(reference: string, query: OutputQuery): Page<Output> {
    const { id, branch } = this.jobs.find(reference);
    const page = this.database.output.list(id, branch, query);
    if (query.values === 'text') return page;
    return mapPage(page, (output): Output => ({ ...output, value: new RawJson(output.value) }));
  }

  logs(reference: string, query: LogsQuery): Page<LogLine> {
    return this.database.logs.list(this.jobs.find(reference).id, query);
  }

  downloadOutput(reference: string, filter: OutputFilter): Readable {
    const { id, branch, lastOutput } = this.jobs.find(reference);
    return download(
      (paging) => this.database.output.list(id, branch, { ...filter, ...paging }),
      lastOutput,
      ({ rank, value }): string => `{"rank":${rank},"value":${value}}`,
    );
  }

  downloadLogs(reference: string, filter: LogFilter): Readable {
    const { id } = this.jobs.find(reference);
    const { logs } = this.database;
    return download(
      (paging) => logs.list(id, { ...filter, ...paging }),
      logs.lastId(id),
      ({ atMs, rank, attempt, stream, line }): string =>
        `${new Date(atMs).toISOString()} rank=${rank} attempt=${attempt} ${stream} ${line}`,
    );
  }
}
