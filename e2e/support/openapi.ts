export interface Declared {
  method: string;
  path: string;
  operation: any;
}

export function operationsOf(document: any): Declared[] {
  return Object.entries<object>(document.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ method: method.toUpperCase(), path, operation })),
  );
}
