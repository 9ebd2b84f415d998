import { useMutation, type UseMutationResult, useQueryClient } from '@tanstack/react-query';
import { use } from 'react';
import type { Client } from '#libs/client';
import { ToastContext } from '../ui/toasts.tsx';
import { signOutIfRefused, useClient } from './session.ts';

/** `act` resolves to a sentence that says what was done. A refusal is a toast too, unless the caller shows it. */
export function useAction<Input = void>(
  act: (client: Client, input: Input) => Promise<string>,
  { showsRefusal = false } = {},
): UseMutationResult<string, Error, Input> {
  const client = useClient();
  const cache = useQueryClient();
  const toast = use(ToastContext);
  return useMutation({
    mutationFn: (input: Input) => act(client, input),
    onSuccess(title) {
      toast({ tone: 'good', title });
      void cache.invalidateQueries();
    },
    onError(error) {
      signOutIfRefused(error);
      if (!showsRefusal) toast({ tone: 'bad', title: error.message });
    },
  });
}
