import { useDebouncedCallback } from '@mantine/hooks';
import { type DOMAttributes, useState } from 'react';

/** How long a list stands still after the pointer last moved over it. */
const HOLD_MS = 1500;

/** Keeps a live list from shifting under a pointer that is on its way to a button. */
export function useHeld<Value>(value: Value): [shown: Value, holder: DOMAttributes<HTMLElement>] {
  const [held, setHeld] = useState<{ value: Value }>();
  const release = (): void => setHeld(undefined);
  const releaseLater = useDebouncedCallback(release, HOLD_MS);
  const onPointerMove = (): void => {
    setHeld((already) => already ?? { value });
    releaseLater();
  };
  return [held ? held.value : value, { onPointerMove, onPointerLeave: release, onClick: release }];
}
