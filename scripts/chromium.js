// The browser that the tests, the page benchmark and the screenshots use.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

const onPath = NAMES.flatMap((name) => (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name)));

/** With no Chromium found, Playwright looks for its own, and says how to get it. */
export const launchOptions = {
  executablePath: process.env.CHROMIUM_PATH ?? onPath.find((path) => existsSync(path)),
  args: [
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync',
    '--disable-quic',
    '--disable-gpu',
  ],
};
