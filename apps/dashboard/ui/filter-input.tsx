import { TextInput, type TextInputProps } from '@mantine/core';
import { useDebouncedCallback } from '@mantine/hooks';
import { type ReactNode, type Ref, useState } from 'react';
import { FIRST_PAGE, useQueryParams } from './query-params.ts';

const SETTLE_MS = 200;

interface Props extends TextInputProps {
  /** The parameter of the URL that it edits. */
  name: string;
  label: string;
  isNumber?: boolean;
  ref?: Ref<HTMLInputElement>;
}

export function FilterInput({ name, label, isNumber, ...rest }: Props): ReactNode {
  const [params, change] = useQueryParams();
  const [draft, setDraft] = useState<string>();
  const apply = useDebouncedCallback((text: string) => {
    change({ [name]: text, ...FIRST_PAGE });
    setDraft(undefined);
  }, SETTLE_MS);
  return (
    <TextInput
      size="xs"
      w={isNumber ? 92 : 140}
      aria-label={label}
      placeholder={label}
      inputMode={isNumber ? 'numeric' : undefined}
      maxLength={isNumber ? 9 : 200}
      value={draft ?? params.get(name) ?? ''}
      onChange={({ currentTarget: { value } }) => {
        const text = isNumber ? value.replaceAll(/\D/g, '') : value;
        setDraft(text);
        apply(text);
      }}
      {...rest}
    />
  );
}
