/** A value that cannot be saved or sent, damaged bytes, or a message that does not fit its target. */
export class ValueError extends Error {
  override readonly name = 'ValueError';
  /** Where the trouble is, such as `state.cells[3].update`. Empty when it is not at one place in a value. */
  readonly path: string;

  constructor(message: string, path = '', options?: ErrorOptions) {
    super(message, options);
    this.path = path;
  }
}

/** Why one part of a value cannot be encoded. The encoder, which knows the path, turns it into a `ValueError`. */
export class Refusal extends Error {
  readonly advice: string;
  /** The property at fault, when it is not the object itself. */
  readonly key: string | symbol | undefined;

  /** Without `advice`, the part is code or a handle, which has to live outside the value. */
  constructor(what: string, advice = '', key?: string | symbol) {
    super(what);
    this.advice = advice;
    this.key = key;
  }
}

export function damaged(detail: string, options?: ErrorOptions): ValueError {
  return new ValueError(`The encoded value is damaged: ${detail}.`, '', options);
}

/** For whatever a built-in throws when it is fed from damaged input. */
export function asDamage(error: unknown): ValueError {
  return error instanceof ValueError ? error : damaged(messageOf(error), { cause: error });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
