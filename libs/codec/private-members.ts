import { compileFunction } from 'node:vm';

const PRIVATE_NAME = /#[\p{ID_Start}$_][\p{ID_Continue}$]*/gu;
const STATIC_PRIVATE_NAME = new RegExp(
  String.raw`\bstatic\s*(?:(?:async|get|set)\s*)?\*?\s*(${PRIVATE_NAME.source})`,
  'gu',
);

/** Whether the class with this source text gives its instances `#private` members, which reflection cannot see. */
export function declaresPrivateMembers(source: string): boolean {
  const staticNames = new Set(Array.from(source.matchAll(STATIC_PRIVATE_NAME), (match) => match[1]));
  const spoiled = source.replace(PRIVATE_NAME, (name) => (staticNames.has(name) ? name : '@@'));
  if (spoiled === source) return false;
  // `@@` is harmless in a string, comment or pattern and a syntax error in code, so V8's parser tells them apart.
  try {
    compileFunction(`return (${spoiled.replaceAll('import.meta', 'importMeta')})`);
    return false;
  } catch {
    return true;
  }
}
