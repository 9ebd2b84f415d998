// The thread that owns the only writing connection, so that no sync ever holds up the event loop.
import { parentPort, receiveMessageOnPort, workerData } from 'node:worker_threads';
import { migrate } from './migrate.ts';
import { Sql } from './sql.ts';
import { type Write, commitGroup } from './writes.ts';

/** The size to which the write-ahead log shrinks after a large transaction. */
const JOURNAL_BYTES = 16 * 2 ** 20;

function open(path: string): Sql {
  try {
    const sql = new Sql(path);
    if (sql.value('PRAGMA page_count') === 0) sql.connection.exec('PRAGMA auto_vacuum = INCREMENTAL');
    sql.connection.exec(`
      PRAGMA journal_mode = WAL;
      PRAGMA synchronous = FULL;
      PRAGMA foreign_keys = ON;
      PRAGMA secure_delete = FAST; -- A deleted job's environment may hold secrets.
      PRAGMA journal_size_limit = ${JOURNAL_BYTES}`);
    migrate(sql);
    return sql;
  } catch (error) {
    // SQLite's own errors lose their message on the way to another thread.
    throw new Error(`${path} cannot be opened: ${(error as Error).message}.`, { cause: error });
  }
}

const port = parentPort!;
const sql = open(workerData as string);

port.on('message', (first: Write[] | 'close'): void => {
  if (first === 'close') {
    sql.connection.close();
    return port.close();
  }
  // Whatever arrived during the last sync shares the next one.
  const batches = [first];
  for (let next; (next = receiveMessageOnPort(port));) batches.push(next.message as Write[]);
  port.postMessage(commitGroup(sql, batches.flat()));
});
port.postMessage([]);
