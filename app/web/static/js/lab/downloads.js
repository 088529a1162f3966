// Buttons that fetch a job's files, since a plain link could not carry the API key.

import { getBlob } from "../api.js";
import { h, smallButton } from "../dom.js";
import { report } from "../notice.js";
import { number } from "../words.js";
import { KINDS } from "./kinds.js";

const megabytes = (bytes) => `${number(bytes / 1e6, 1)} MB`;

/** The size of a file is not known until it is whole, so the button counts what has come. */
async function save(button, path, query, name) {
  if (button.ariaBusy) return;
  const progress = button.appendChild(h("span", { class: "hint" }, "…"));
  button.ariaBusy = "true";
  try {
    const blob = await getBlob(path, query, (bytes) => (progress.textContent = megabytes(bytes)));
    const href = URL.createObjectURL(blob);
    h("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  } finally {
    progress.remove();
    button.ariaBusy = null;
  }
}

export function downloadButtons(kind, job) {
  const files = [{ label: "Result (JSON)", file: "result.json" }, ...KINDS[kind].downloads(job)];
  const buttons = files.map(({ label, route, query, file = route.split("/").at(-1) }) => {
    const path = [kind, job.id, route].filter(Boolean).join("/");
    return smallButton(label, ({ currentTarget }) =>
      save(currentTarget, path, query, `warroom-${job.id.slice(-6)}-${file}`).catch(report),
    );
  });
  return h("div", { class: "buttons" }, buttons);
}
