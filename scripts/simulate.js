// Runs random programs through random faults in the simulator: npm run simulate -- --from 1 --count 5000
import { parseArgs } from 'node:util';
import { runTrials } from '#libs/simulator';

const { values } = parseArgs({
  options: { from: { type: 'string', default: '1' }, count: { type: 'string', default: '2000' } },
});
const [from, count] = [Number(values.from), Number(values.count)];
if (!Number.isSafeInteger(from) || !Number.isSafeInteger(count) || count < 1) {
  console.error('--from and --count take whole numbers, and --count at least 1.');
  process.exit(2);
}

try {
  console.table({ seeds: count, ...(await runTrials(from, count)) });
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
