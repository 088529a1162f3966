// Subscribes to a room, through dropped connections, restarts of the service and a phone's sleep.

import { getAsSeat } from "../api.js";
import { pause, untilTabChanges } from "../visibility.js";

const WAIT_SECONDS = 25;
export const RETRY_MS = 1500;
// A hidden tab does not wait on a connection. It asks now and then, to say in its title whose flip it is.
const HIDDEN_MS_APART = 5000;

export const mayPass = (problem) => problem.isOutage || problem.status === 429;

/** The room as it is, then each later version, until it has a rematch. A failure that may pass is yielded too. */
export async function* subscribe(id, token, signal) {
  let room = null;
  // At first and after a failure it does not wait, so that the page learns at once that the service is there.
  let isInContact = false;
  while (!room?.rematch_id) {
    const attempt = untilTabChanges(signal);
    try {
      if (isInContact && document.hidden) await pause(HIDDEN_MS_APART, attempt.signal);
      const waits = isInContact && !document.hidden;
      const query = waits ? { after: room.version, wait: WAIT_SECONDS, until: "rematch" } : {};
      room = await getAsSeat(`rooms/${id}`, token, query, attempt.signal);
      isInContact = true;
      yield room;
    } catch (error) {
      signal.throwIfAborted();
      if (attempt.signal.aborted) continue;
      if (!mayPass(error)) throw error;
      isInContact = false;
      yield error;
      await pause(RETRY_MS, attempt.signal);
    } finally {
      attempt.release();
    }
    signal.throwIfAborted();
  }
}
