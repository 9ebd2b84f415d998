import { writeFileSync } from 'node:fs';
import { fleet } from './fleet.js';
import { job } from './job.js';

for (const [name, dashboard] of Object.entries({ fleet, job })) {
  writeFileSync(new URL(`../grafana/${name}.json`, import.meta.url), JSON.stringify(dashboard, null, 2));
}
