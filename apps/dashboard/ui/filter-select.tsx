import { NativeSelect } from '@mantine/core';
import type { ReactNode } from 'react';
import { capitalised } from './format.ts';
import { FIRST_PAGE, useQueryParams } from './query-params.ts';

interface Props {
  /** The parameter of the URL that it edits. */
  name: string;
  choices: readonly string[];
}

export function FilterSelect({ name, choices }: Props): ReactNode {
  const [params, change] = useQueryParams();
  return (
    <NativeSelect
      size="xs"
      aria-label={capitalised(name)}
      value={params.get(name) ?? ''}
      data={[{ value: '', label: `Any ${name}` }, ...choices]}
      onChange={({ currentTarget }) => change({ [name]: currentTarget.value, ...FIRST_PAGE })}
    />
  );
}
