import { RawJson } from '../http/json.ts';

/** What follows a rank's number in an error is the rank's own account, which may quote its state or a message. */
const RANKS_OWN_WORDS = /(\brank \d+(?:, step \d+)?): .*/s;
const ERROR_FIELDS = ['error', 'reason', 'refusal'];

/** An answer as a viewer may see it. Every answer passes through here, so a new route cannot forget to. */
export function censor(answer: unknown): unknown {
  if (typeof answer !== 'object' || answer === null || answer instanceof RawJson) return answer;
  const seen: Record<string, unknown> = { ...answer };
  if (Array.isArray(seen.items)) seen.items = seen.items.map(censor);
  if ('preview' in seen) seen.preview = null;
  for (const field of ERROR_FIELDS) {
    const text = seen[field];
    if (typeof text === 'string')
      seen[field] = text.replace(RANKS_OWN_WORDS, '$1: (only an operator sees the details)');
  }
  return seen;
}
