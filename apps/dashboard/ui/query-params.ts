import { useSearchParams } from 'wouter';

type Change = Record<string, string | null>;

/** A view's filters live in its URL. An empty or null value takes its parameter out. */
export function useQueryParams(): [params: URLSearchParams, change: (change: Change, push?: boolean) => void] {
  const [params, setParams] = useSearchParams();
  const change = (values: Change, push = false): void => {
    const next = new URLSearchParams(location.search);
    for (const [name, value] of Object.entries(values)) {
      if (value) next.set(name, value);
      else next.delete(name);
    }
    setParams(next, { replace: !push });
  };
  return [params, change];
}

export function wholeParam(params: URLSearchParams, name: string): number | undefined {
  const text = params.get(name) ?? '';
  return /^\d{1,15}$/.test(text) ? Number(text) : undefined;
}

export function choiceParam<Choice extends string>(
  params: URLSearchParams,
  name: string,
  choices: readonly Choice[],
): Choice | undefined {
  return choices.find((choice) => choice === params.get(name));
}

export const FIRST_PAGE: Change = { cursor: null, before: null, after: null };
