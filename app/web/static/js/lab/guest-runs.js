// A guest may not list runs, so this browser keeps the addresses of those that were started in it.

import { enterKey } from "../access.js";
import { get } from "../api.js";
import { h, smallButton } from "../dom.js";
import { recall, remember } from "../storage.js";
import { duration, exactly } from "../words.js";
import { hasEnded } from "./kinds.js";

const MOST_KEPT = 64;
const LASTING = { lasting: true };

// A run that has ended never changes, so it is read once.
const ended = new Map();

const keptPaths = () => (recall("runs", LASTING) ?? "").split(" ").filter(Boolean);
const keepPaths = (paths) => remember("runs", paths.slice(0, MOST_KEPT).join(" "), LASTING);

export const isOwnRun = (path) => keptPaths().includes(path);

export const keepRun = (path) => keepPaths([path, ...keptPaths()]);

/** Null for one that has expired, which is then forgotten. */
async function readRun(path, signal) {
  try {
    const job = ended.get(path) ?? (await get(path, {}, signal));
    if (hasEnded(job)) ended.set(path, job);
    return { kind: path.split("/")[0], job };
  } catch (problem) {
    if (problem.status !== 404) throw problem;
    keepPaths(keptPaths().filter((each) => each !== path));
    return null;
  }
}

/** The newest `count` runs, and whether there are more. */
export async function guestRuns(count, signal) {
  const paths = keptPaths().slice(0, count);
  const runs = (await Promise.all(paths.map((path) => readRun(path, signal)))).filter(Boolean);
  return { runs, more: keptPaths().length > runs.length };
}

export function guestNote({ seconds, keep_days: days, key_is_set: keyIsSet }) {
  const kept = days >= 1 ? exactly(days, "day") : duration(days * 86_400);
  return h(
    "div",
    { class: "guest-note" },
    h(
      "p",
      { class: "hint" },
      `You are a guest. A run stops after ${exactly(seconds, "second")} of computing, is kept for ${kept}, `,
      "and is listed only in this browser.",
    ),
    keyIsSet && smallButton("Enter the key", enterKey),
  );
}
