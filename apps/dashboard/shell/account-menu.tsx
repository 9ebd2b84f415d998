import { ActionIcon, Menu } from '@mantine/core';
import { LogOut, UserRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { setCredentials } from '../api/credentials.ts';
import { useIdentity } from '../api/queries.ts';

export function AccountMenu(): ReactNode {
  const identity = useIdentity();
  return (
    <Menu position="bottom-end" shadow="md">
      <Menu.Target>
        <ActionIcon variant="default" size={30} aria-label="Account">
          <UserRound size={15} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        {identity && (
          <Menu.Label>
            Signed in as {identity.role} · version {identity.version}
          </Menu.Label>
        )}
        <Menu.Item leftSection={<LogOut size={15} />} onClick={() => setCredentials({ token: null })}>
          Sign out
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
