// npm run bench -- [group…] [--json]. Run it on an idle Linux machine with at least two cores.
import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { groups } from './cases.js';
import { Server } from './server.js';

const { values, positionals } = parseArgs({ options: { json: { type: 'boolean' } }, allowPositionals: true });
const unknown = positionals.find((name) => !Object.hasOwn(groups, name));
if (unknown !== undefined) {
  console.error(`There is no group "${unknown}". The groups are: ${Object.keys(groups).join(', ')}.`);
  process.exit(2);
}

const format = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });
console.error(`${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.versions.node}. Medians.`);
const server = await Server.start();
try {
  for (const group of positionals.length > 0 ? positionals : Object.keys(groups)) {
    for await (const [peer, name, value, unit] of groups[group](server)) {
      if (values.json) console.log(JSON.stringify({ peer, case: name, value: Number(value.toPrecision(4)), unit }));
      else console.log(`${peer.padEnd(14)}${name.padEnd(30)}${format.format(value).padStart(12)} ${unit}`);
    }
  }
} finally {
  await server.stop();
}
