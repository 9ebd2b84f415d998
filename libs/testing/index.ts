export { simulate, type Simulated, type SimulateOptions } from './simulate.ts';
