import { createTheme } from '@mantine/core';

/** Colours and fonts are in tokens.css. */
export const theme = createTheme({
  respectReducedMotion: true,
  components: {
    Modal: {
      defaultProps: {
        // Locking the scroll would add an inline style element.
        lockScroll: false,
        radius: 'lg',
        padding: 'lg',
        closeButtonProps: { 'aria-label': 'Close' },
        overlayProps: { backgroundOpacity: 0.55 },
        styles: { title: { fontWeight: 650, fontSize: '1.05rem', overflowWrap: 'anywhere' } },
      },
    },
  },
});
