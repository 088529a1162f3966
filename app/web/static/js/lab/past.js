// The past runs of all kinds, newest first, with their downloads.

import { get } from "../api.js";
import { byId, fill, h, smallButton } from "../dom.js";
import { report } from "../notice.js";
import { downloadButtons } from "./downloads.js";
import { hasEnded, KINDS } from "./kinds.js";

const AT_A_TIME = 8;
const MOST_LISTED = 1000;
let listed = AT_A_TIME;
let asked = 0;

function item({ kind, job }) {
  const href = `#/${kind}/${job.id}`;
  const when = new Date(job.created_at).toLocaleString(undefined, {
    dateStyle: "medium",
    timeStyle: "short",
  });
  return h(
    "li",
    {},
    h(
      "a",
      { href, "aria-current": href === location.hash && "true" },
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

export async function showPastRuns(signal) {
  const request = ++asked;
  const pages = await Promise.all(
    Object.keys(KINDS).map(async (kind) => ({ kind, ...(await get(kind, { limit: listed }, signal)) })),
  );
  if (request !== asked) return;
  const runs = pages
    .flatMap(({ kind, items }) => items.map((job) => ({ kind, job })))
    .sort((one, other) => new Date(other.job.created_at) - new Date(one.job.created_at));
  const showMore = async () => {
    const next = listed;
    listed = Math.min(listed * 2, MOST_LISTED);
    await showPastRuns(signal);
    byId("past").querySelectorAll("a")[next]?.focus();
  };
  const thereAreMore = listed < MOST_LISTED && (runs.length > listed || pages.some(({ next }) => next));
  fill(
    byId("past"),
    runs.length
      ? h("ul", {}, runs.slice(0, listed).map(item))
      : h("p", { class: "hint" }, "Nothing has been run yet."),
    thereAreMore && smallButton("Show more", () => showMore().catch(report)),
  );
}
