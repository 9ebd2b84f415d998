/** JSON text that goes into a reply as it is. Parsing it could change it, and costs time and stack. */
export class RawJson {
  constructor(readonly text: string) {}
}

function holdsRaw(value: unknown): value is object {
  if (typeof value !== 'object' || value === null) return false;
  return value instanceof RawJson || (Array.isArray(value) ? value : Object.values(value)).some(holdsRaw);
}

/** `JSON.stringify` for plain data that may hold `RawJson`. */
export function toJsonText(value: unknown): string {
  if (!holdsRaw(value)) return JSON.stringify(value) ?? 'null';
  if (value instanceof RawJson) return value.text;
  if (Array.isArray(value)) return `[${value.map(toJsonText).join()}]`;
  const members = Object.entries(value).filter(([, member]): boolean => member !== undefined);
  return `{${members.map(([name, member]): string => `${JSON.stringify(name)}:${toJsonText(member)}`).join()}}`;
}
