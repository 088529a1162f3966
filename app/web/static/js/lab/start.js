// Starts a run, but never the twin of one that was just started or is still going.

import { isGuest } from "../access.js";
import { get, post } from "../api.js";
import { keepRun } from "./guest-runs.js";
import { hasEnded } from "./kinds.js";

// A short run may be over before the second click of a double click.
const DOUBLE_CLICK_MS = 800;

let last = null;

async function isTwin(request, at) {
  if (request !== last?.request) return false;
  return at - last.at < DOUBLE_CLICK_MS || !(await get(last.path).then(hasEnded, () => true));
}

/** Gives the run's path. */
export async function startRun(kind, body) {
  const [request, at] = [JSON.stringify([kind, body]), performance.now()];
  if (await isTwin(request, at)) return last.path;
  last = { request, at, path: `${kind}/${(await post(kind, body)).id}` };
  if (await isGuest()) keepRun(last.path);
  return last.path;
}
