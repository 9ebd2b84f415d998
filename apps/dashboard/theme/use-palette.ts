import { useComputedColorScheme } from '@mantine/core';
import { useEffect, useState } from 'react';

/** Gives a token's colour, for a canvas, which knows no CSS variables. */
export type Palette = (token: string) => string;

function readPalette(): Palette {
  const style = getComputedStyle(document.documentElement);
  return (token) => style.getPropertyValue(`--${token}`);
}

/** A new palette whenever the theme changes, so that what depends on it is drawn again. */
export function usePalette(): Palette {
  const scheme = useComputedColorScheme('light', { getInitialValueInEffect: false });
  const [palette, setPalette] = useState(readPalette);
  useEffect(() => setPalette(readPalette), [scheme]);
  return palette;
}
