// The past runs of all kinds, newest first, with their downloads.

import { readAccess } from "../access.js";
import { get } from "../api.js";
import { byId, h, refill, smallButton } from "../dom.js";
import { report } from "../notice.js";
import { downloadButtons } from "./downloads.js";
import { guestNote, guestRuns } from "./guest-runs.js";
import { hasEnded, KINDS, UNDER_WAY } from "./kinds.js";

const AT_A_TIME = 8;
const MOST_LISTED = 1000;
const REFRESH_MS = 1500;

const list = h("ul");
const nothingYet = h("p", { class: "hint" }, "Nothing has been run yet.");
const moreButton = smallButton("Show more", () => showMore().catch(report));
let items = new Map();
let listed = AT_A_TIME;
let latest = null;
let noteForGuest = null;

function item({ kind, job }) {
  const when = new Date(job.created_at).toLocaleString(undefined, {
    dateStyle: "medium",
    timeStyle: "short",
  });
  return h(
    "li",
    {},
    h(
      "a",
      { href: `#/${kind}/${job.id}` },
      KINDS[kind].title(job),
      job.status !== "done" && ` (${job.status})`,
    ),
    h("time", { datetime: job.created_at }, when),
    h("p", { class: "hint" }, KINDS[kind].describe(job)),
    hasEnded(job) &&
      job.result &&
      h("details", {}, h("summary", {}, "Downloads"), downloadButtons(kind, job)),
  );
}

/** The jobs of all kinds that the query finds, newest first, and whether a kind has more. */
async function findRuns(query, signal) {
  const pages = await Promise.all(
    Object.keys(KINDS).map(async (kind) => ({ kind, ...(await get(kind, query, signal)) })),
  );
  const runs = pages
    .flatMap(({ kind, items }) => items.map((job) => ({ kind, job })))
    .sort((one, other) => new Date(other.job.created_at) - new Date(one.job.created_at));
  return { runs, more: pages.some(({ next }) => next) };
}

/** The newest runs, and all that are under way: an old one must stay in reach, to be cancelled. */
async function runsToList(signal) {
  const newest = await findRuns({ limit: listed }, signal);
  const runs = newest.runs.slice(0, listed);
  const more = newest.more || newest.runs.length > listed;
  for (const status of more ? UNDER_WAY : []) {
    const found = await findRuns({ status }, signal);
    runs.push(...found.runs.filter(({ job }) => !runs.some((run) => run.job.id === job.id)));
  }
  return { runs, more };
}

/** A run whose status is the same keeps its element, with its open fold and any download under way. */
function draw({ runs, more }, access) {
  const keyed = runs.map((run) => [`${run.job.id} ${run.job.status}`, run]);
  items = new Map(keyed.map(([key, run]) => [key, items.get(key) ?? item(run)]));
  refill(list, [...items.values()]);
  for (const link of list.querySelectorAll("a")) link.ariaCurrent = link.hash === location.hash || null;
  const note = access.role === "guest" && (noteForGuest ??= guestNote(access));
  refill(byId("past"), runs.length ? list : nothingYet, more && listed < MOST_LISTED && moreButton, note);
}

/** The list is read again for as long as a run in it is under way, until `signal` is aborted. */
export async function showPastRuns(signal) {
  const request = { signal };
  latest = request;
  const access = await readAccess();
  const found = await (access.role === "guest" ? guestRuns(listed, signal) : runsToList(signal));
  if (latest !== request) return;
  draw(found, access);
  if (!found.runs.every(({ job }) => hasEnded(job))) refreshLater();
}

function refreshLater() {
  const request = latest;
  setTimeout(() => {
    if (latest !== request || request.signal.aborted) return;
    showPastRuns(request.signal).catch((error) => (error.isOutage ? refreshLater() : report(error)));
  }, REFRESH_MS);
}

async function showMore() {
  const next = listed;
  listed = Math.min(listed * 2, MOST_LISTED);
  await showPastRuns(latest.signal);
  list.querySelectorAll("a")[next]?.focus();
}
