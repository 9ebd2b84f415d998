import type { JobRequest } from '#libs/client';

/** A field of the form that cannot be turned into a request. */
export class FieldError extends Error {
  constructor(
    readonly field: string,
    message: string,
  ) {
    super(message);
  }
}

function pairsOf(field: string, text = ''): Record<string, string> {
  const lines = text.split(/\r?\n/).filter((line) => line.trim() !== '');
  return Object.fromEntries(
    lines.map((line) => {
      const [, name, value] = /^\s*([^=\s]+)\s*=(.*)$/.exec(line) ?? [];
      if (name === undefined) throw new FieldError(field, `Write "${line}" as name=value.`);
      return [name, value];
    }),
  );
}

/** The control plane checks the values, and gives empty fields their defaults. */
export function requestOf(form: FormData): JobRequest {
  const filled = [...form].filter(([, value]) => value !== '');
  const { ranks, keep, seed, argText, env, ...texts } = Object.fromEntries(filled) as Partial<Record<string, string>>;
  const numberOf = (text: string | undefined): number | undefined => (text === undefined ? undefined : Number(text));
  return {
    ...texts,
    program: texts.program!.trim(),
    ranks: Number(ranks),
    keep: numberOf(keep),
    seed: numberOf(seed),
    argText: pairsOf('argText', argText),
    env: pairsOf('env', env),
  };
}
