// Follows a room through dropped connections, restarts of the service and a phone's sleep.

import { sleep } from "../timing.js";

const WAIT_SECONDS = 25;
// A connection can die without a word, so a reply that is this overdue is given up.
const OVERDUE_MS = (WAIT_SECONDS + 10) * 1000;
const RETRY_MS = 1500;

/**
 * Each later version of the room, until its game ends. While it cannot be read, the problem comes in its place.
 * `read` is given a query and a signal.
 */
export async function* follow(room, read, signal) {
  let hasFailed = false;
  while (room.status === "active") {
    const attempt = new AbortController();
    const giveUp = () => attempt.abort();
    const overdue = setTimeout(giveUp, OVERDUE_MS);
    const during = { signal: attempt.signal };
    signal.addEventListener("abort", giveUp, during);
    addEventListener("online", giveUp, during);
    document.addEventListener("visibilitychange", () => document.hidden || giveUp(), during);
    try {
      // After a failure it does not wait, so that the page learns at once that the service is back.
      room = await read({ after: room.version, wait: hasFailed ? 0 : WAIT_SECONDS }, attempt.signal);
      hasFailed = false;
      yield room;
    } catch (error) {
      signal.throwIfAborted();
      if (attempt.signal.aborted) continue;
      if (!error.isOutage && error.status !== 429) throw error;
      hasFailed = true;
      yield error;
      await sleep(RETRY_MS);
    } finally {
      clearTimeout(overdue);
      giveUp();
    }
    signal.throwIfAborted();
  }
}
