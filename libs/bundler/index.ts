export { bundleProgram } from './bundle.ts';
export { checkProgram } from './check.ts';
export { describeError } from './describe-error.ts';
export { ProgramError } from './program-error.ts';
