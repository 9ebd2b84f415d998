export type * from './api.ts';
export { Completions, Operation, type OperationJournal } from './completions.ts';
export { CommError, show } from './errors.ts';
export { Fifo } from './fifo.ts';
export type { Link } from './link.ts';
export { alignUp, allocate, Message } from './message.ts';
export { displayTag, Messaging, type MessagingCounters } from './messaging.ts';
export { Post } from './post.ts';
