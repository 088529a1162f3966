// Waiting, and not doing a thing twice at once.

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Gives a function that does `work`, unless it is still at it from the call before. */
export function oneAtATime(work) {
  let busy = false;
  return async (...given) => {
    if (busy) return;
    busy = true;
    try {
      await work(...given);
    } finally {
      busy = false;
    }
  };
}
