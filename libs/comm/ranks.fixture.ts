import { simulate } from '#libs/testing';

/** Runs `body` as one step on each of `ranks` simulated ranks, and gives what each returned. */
export async function onRanks(ranks, body, seed = 1) {
  const results = [];
  const step = async (context) => {
    results[context.comm.rank] = await body(context.comm, context);
    return 'done';
  };
  await simulate({ step }, { ranks, seed });
  return results;
}

/** The message of the error that `call` throws or rejects with. */
export async function errorOf(call) {
  try {
    await call();
  } catch (error) {
    return error.message;
  }
  return 'no error';
}
