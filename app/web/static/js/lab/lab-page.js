// The lab's page: a form, the run that the address names, and the past runs.

import { linkPage } from "../address.js";
import { cardPicture } from "../api.js";
import { byId, fill, h } from "../dom.js";
import { loadRules } from "../rules.js";
import { buildForm } from "./form.js";
import { KINDS } from "./kinds.js";
import { showPastRuns } from "./past.js";
import { QUESTIONS } from "./questions.js";
import { showRun } from "./run.js";

export const ADDRESSES = ["lab", ...Object.keys(KINDS)];

let form = null;
linkPage("lab");

export async function enter({ kind, id }, signal) {
  const presets = await loadRules();
  if (signal.aborted) return;
  if (!form) {
    form = buildForm(byId("experiment"), presets);
    fill(byId("questions"), QUESTIONS.map(questionButton));
  }
  const isRun = id && kind in KINDS;
  // A run that cannot be opened must not be where the link leads.
  linkPage("lab", "lab");
  fill(byId("run"), !isRun && invitation());
  const onOpen = (job) => {
    linkPage("lab", `${kind}/${id}`);
    form.match(kind, job);
  };
  await Promise.all([showPastRuns(signal), isRun && showRun(kind, id, { signal, onOpen })]);
  if (isRun && !signal.aborted) await showPastRuns(signal);
}

const questionButton = ({ text, card, ...experiment }) =>
  h(
    "li",
    {},
    h(
      "button",
      { type: "button", onclick: () => form.run(experiment) },
      h("img", { src: cardPicture(card), alt: "" }),
      text,
    ),
  );

function invitation() {
  const fan = ["AS", "KH", "QC", "JD", "JOKER"].map((card, at) =>
    h("img", { src: cardPicture(card), alt: "", "--angle": `${(at - 2) * 9}deg` }),
  );
  return h(
    "div",
    { class: "panel invitation" },
    h("div", {}, fan),
    h("h2", {}, "A million games before the kettle boils"),
    h(
      "p",
      {},
      "Pick a question, or set up your own. Watch the answer settle, then take the strangest games to the table.",
    ),
  );
}
