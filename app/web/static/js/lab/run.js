// One job, followed while it runs: its progress on top, and its kind's view of the result below.

import { isGuest } from "../access.js";
import { linkPage } from "../address.js";
import { events, get, post, Problem } from "../api.js";
import { byId, fill, h, refill } from "../dom.js";
import { reword } from "../messages.js";
import { report } from "../notice.js";
import { pause, untilTabChanges } from "../visibility.js";
import { compact, counted, duration, number } from "../words.js";
import { downloadButtons } from "./downloads.js";
import { isOwnRun } from "./guest-runs.js";
import { hasEnded, KINDS } from "./kinds.js";
import { panel } from "./parts.js";

const RETRY_MS = 1500;
const HIDDEN_MS_APART = 5000;

const shareDone = (job) => job.progress ?? job.completed / job.games;

function statusOf(kind, job) {
  const played = "completed" in job && `${number(job.completed)} of ${counted(job.games, "game")}`;
  const speed = job.games_per_second && `${compact(job.games_per_second)} a second`;
  const left = job.eta_seconds && `about ${duration(job.eta_seconds)} left`;
  const parts = {
    queued: ["Queued", job.waiting_for ?? KINDS[kind].queuedFor],
    running: [played || "Solving", job.waiting_for ?? speed, left],
    done: ["Done", speed && `${compact(job.games_per_second)} games a second`],
    // A guest's run says why it was stopped.
    cancelled: [`${job.error ? "Stopped" : "Cancelled"}${played ? ` after ${played}` : ""}`, job.error],
    failed: [`Failed: ${reword(job.error ?? "")}`],
  };
  return parts[job.status].filter(Boolean).join(" · ");
}

/** The job as it is now, then at each change until it ends. Null while the service is away. */
async function* subscribe(path, signal) {
  let job = await get(path, {}, signal);
  yield job;
  while (!hasEnded(job)) {
    const attempt = untilTabChanges(signal);
    try {
      if (document.hidden) yield (job = await get(path, {}, attempt.signal));
      else for await (job of events(`${path}/events`, attempt.signal)) yield job;
    } catch (error) {
      if (signal.aborted || (error instanceof Problem && error.status < 500)) throw error;
      if (!attempt.signal.aborted) yield null;
    }
    // The stream closes early when the service restarts. The job goes on afterwards.
    if (!hasEnded(job)) await pause(document.hidden ? HIDDEN_MS_APART : RETRY_MS, attempt.signal);
    attempt.release();
  }
}

/** `onOpen` is given the job when it has first been read. */
export async function showRun(kind, id, { signal, onOpen }) {
  try {
    await showEachState(kind, id, { signal, onOpen });
  } catch (error) {
    if (signal.aborted || error.status !== 404) throw error;
    fill(byId("run"), panel({ title: "This run is not there", note: "It was deleted, or has expired." }));
    linkPage("lab", "lab");
  }
}

async function showEachState(kind, id, { signal, onOpen }) {
  const path = `${kind}/${id}`;
  const { title, describe, view } = KINDS[kind];
  const render = view(path, signal);
  const cancel = h(
    "button",
    { type: "button", onclick: () => post(`${path}/cancel`).catch(report) },
    "Cancel",
  );
  const heading = h("h2");
  const progress = h("progress", { "aria-label": "Progress" });
  // It is announced only at the end, not several times a second.
  const status = h("p", { class: "status", role: "status", "aria-live": "off" });
  const results = h("div", { class: "results" });
  const mayCancel = !(await isGuest()) || isOwnRun(path);
  for await (const job of subscribe(path, signal)) {
    signal.throwIfAborted();
    if (!job) {
      status.textContent = "The service does not answer. Trying again…";
      continue;
    }
    const first = !results.isConnected;
    if (first) {
      onOpen(job);
      const head = [
        heading,
        h("div", { class: "buttons" }, cancel),
        h("p", { class: "hint" }, describe(job)),
        job.caveat && h("p", { class: "warning" }, job.caveat),
      ];
      fill(byId("run"), h("header", { class: "panel run-head" }, head, progress, status), results);
    }
    const ended = hasEnded(job);
    heading.textContent = title(job);
    refill(
      results,
      job.result && render(job, ended),
      ended && job.result && panel({ title: "Downloads", whole: true }, downloadButtons(kind, job)),
    );
    if (ended && document.activeElement === cancel) byId("run").focus({ preventScroll: true });
    progress.value = shareDone(job);
    progress.hidden = ended;
    cancel.hidden = ended || !mayCancel;
    status.ariaLive = ended ? "polite" : "off";
    status.textContent = statusOf(kind, job);
    if (first) bringIntoView(byId("run"));
  }
}

function bringIntoView(element) {
  const { top } = element.getBoundingClientRect();
  if (top < 0 || top > innerHeight / 2) element.scrollIntoView();
}
