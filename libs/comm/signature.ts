// Every message of a collective says which call it belongs to, so that ranks that disagree are caught.

const CALLS = [
  'barrier',
  'bcast',
  'reduce',
  'allreduce',
  'scan',
  'exscan',
  'gather',
  'allgather',
  'scatter',
  'alltoall',
  'reduceScatter',
  'split',
  'phase',
] as const;

const OPERATORS = [undefined, 'function', 'sum', 'prod', 'min', 'max', 'and', 'or', 'xor', 'minloc', 'maxloc'] as const;

const SCALAR_TYPES: readonly (string | undefined)[] = [undefined, 'number', 'bigint', 'boolean'];
const OPERAND_TYPES = [
  ...SCALAR_TYPES,
  'Array',
  ...['Int8', 'Uint8', 'Uint8Clamped', 'Int16', 'Uint16', 'Int32', 'Uint32'].map((name) => `${name}Array`),
  ...['Float16', 'Float32', 'Float64', 'BigInt64', 'BigUint64'].map((name) => `${name}Array`),
];

export type CallName = (typeof CALLS)[number];

export interface Call {
  readonly name: CallName;
  readonly root?: number;
  readonly operator?: (typeof OPERATORS)[number];
  readonly operandType?: string;
  readonly length?: number;
}

/** Four bits for the call, four for the operator, five for the operand's type, and the rest for the root. */
export function signatureOf({ name, root = -1, operator, operandType }: Call): number {
  const operand = operator ? (OPERATORS.indexOf(operator) << 4) | (OPERAND_TYPES.indexOf(operandType) << 8) : 0;
  return CALLS.indexOf(name) | operand | ((root + 1) << 13);
}

export function describeCall(signature: number, length: number): string {
  const operator = OPERATORS[(signature >> 4) & 15];
  const operandType = OPERAND_TYPES[(signature >> 8) & 31];
  const root = (signature >> 13) - 1;
  const parts = [
    SCALAR_TYPES.includes(operandType) ? operandType : `${operandType}(${length})`,
    operator && (operator === 'function' ? operator : `'${operator}'`),
    root < 0 ? undefined : `root ${root}`,
  ];
  return `${CALLS[signature & 15]}(${parts.filter(Boolean).join(', ')})`;
}
