// Buttons that fetch a job's files, since a plain link could not carry the API key.

import { getBlob } from "../api.js";
import { h, smallButton } from "../dom.js";
import { report } from "../notice.js";
import { KINDS } from "./kinds.js";

async function save(button, path, query, name) {
  if (button.ariaDisabled) return;
  button.ariaDisabled = "true";
  try {
    const href = URL.createObjectURL(await getBlob(path, query));
    h("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  } finally {
    button.ariaDisabled = null;
  }
}

export function downloadButtons(kind, job) {
  const files = [{ label: "Result (JSON)", file: "result.json" }, ...KINDS[kind].downloads(job)];
  const buttons = files.map(({ label, route, query, file = route.split("/").at(-1) }) => {
    const path = [kind, job.id, route].filter(Boolean).join("/");
    return smallButton(label, ({ target }) =>
      save(target, path, query, `warroom-${job.id.slice(-6)}-${file}`).catch(report),
    );
  });
  return h("div", { class: "buttons" }, buttons);
}
