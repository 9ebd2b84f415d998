export interface Request {
  readonly method?: string;
  readonly headers?: Record<string, string>;
  readonly body?: string;
  readonly signal?: AbortSignal;
}

export interface Answer {
  readonly status: number;
  header(name: string): string | undefined;
  /** Hands over the body as it arrives. */
  read(onText: (text: string) => void): Promise<void>;
}

/** Makes one HTTP call, and resolves with its headers. */
export type Exchange = (url: string, request: Request) => Promise<Answer>;

export const fetchExchange: Exchange = async (url, request) => {
  const { status, headers, body } = await fetch(url, request);
  return {
    status,
    header: (name): string | undefined => headers.get(name) ?? undefined,
    async read(onText): Promise<void> {
      const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
      for (let part; (part = await reader?.read()) && !part.done;) onText(part.value);
    },
  };
};

export async function textOf(answer: Answer): Promise<string> {
  let whole = '';
  await answer.read((text): string => (whole += text));
  return whole;
}
