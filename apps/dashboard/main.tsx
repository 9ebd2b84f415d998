import { MantineProvider } from '@mantine/core';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import './theme/base.css';
import { watchForTickets } from './api/credentials.ts';
import { Gate } from './shell/gate.tsx';
import { theme } from './theme/theme.ts';

await watchForTickets();

createRoot(document.getElementById('root')!).render(
  <StrictMode>
    <MantineProvider theme={theme} defaultColorScheme="auto" withCssVariables={false} withGlobalClasses={false}>
      <Gate />
    </MantineProvider>
  </StrictMode>,
);
