export { Chance, Purpose } from './chance.ts';
export { Crashes } from './crashes.ts';
export { runTrials } from './random/trial.ts';
export { Simulation, type SimulationOptions } from './simulation.ts';
