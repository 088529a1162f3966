// The banner for a failure that belongs to no field, and for notes.

import { isUp, Problem } from "./api.js";
import { byId, fill, h } from "./dom.js";
import { explain } from "./messages.js";
import { sleep } from "./timing.js";

const PROBE_MS_APART = 1000;

const notice = byId("notice");
let shown = null;

export function clearNotice() {
  notice.hidden = true;
  shown = null;
}

function show(lines, error = null) {
  shown = error;
  notice.hidden = false;
  notice.classList.toggle("note", !error);
  fill(
    notice.querySelector("div"),
    lines.map((line) => h("p", {}, line)),
  );
}

notice.querySelector("button").addEventListener("click", clearNotice);

export function inform(notes) {
  if (notes.length) show(notes);
}

/** If the failure is an outage, the banner goes when that is over, and `retry` is called. */
export function report(error, retry = () => {}) {
  if (error.name === "AbortError") return;
  if (!(error instanceof Problem)) console.error(error);
  show([explain(error)], error);
  if (error.isOutage) clearAfterOutage(error, retry);
}

async function clearAfterOutage(problem, retry) {
  // A service that is up but refuses, as with a full disk, has nothing to recover from.
  if (problem.status && (await isUp())) return;
  do await sleep(PROBE_MS_APART);
  while (shown === problem && !(await isUp()));
  if (shown !== problem) return;
  clearNotice();
  retry();
}
