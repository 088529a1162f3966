// Shortens names so that they can still be told apart.

import { h } from "./dom.js";

const LONGEST_IN_SENTENCE = 22;
const ALWAYS_SHOWN = 2;

const segmenter = new Intl.Segmenter();
const lettersOf = (name) => Array.from(segmenter.segment(name), ({ segment }) => segment);

/** The letters of each name, cut wherever it starts to differ from another: Christ|opher and Christ|ina. */
function cutWhereTheyDiffer(names) {
  const all = names.map(lettersOf);
  return all.map((letters) => {
    const forks = all.map((other) => letters.findIndex((letter, at) => letter !== other[at]));
    const starts = [0, ...new Set(forks.filter((at) => at >= ALWAYS_SHOWN))].sort(
      (one, other) => one - other,
    );
    return starts.map((start, at) => letters.slice(start, starts[at + 1]));
  });
}

function inSentence(parts) {
  if (parts.flat().length <= LONGEST_IN_SENTENCE) return parts.flat().join("");
  const most = Math.max(ALWAYS_SHOWN, Math.floor(LONGEST_IN_SENTENCE / parts.length));
  const cut = (part) => `${part.slice(0, most - 1).join("")}…`;
  return parts.map((part) => (part.length > most ? cut(part) : part.join(""))).join("");
}

/** The style sheet shortens each part by itself, so the letters that differ stay in sight. */
function label(name, parts) {
  return h(
    "bdi",
    // Without the role, a screen reader would take each part for a word.
    { class: "name", title: name, role: parts.length > 1 && "img" },
    parts.map((part) => h("span", { class: part.length > ALWAYS_SHOWN && "long" }, part.join(""))),
  );
}

/** For each name: `short`, to stand in a sentence, and `label`, which makes an element that fits any width. */
export const shortNames = (names) =>
  cutWhereTheyDiffer(names).map((parts, at) => ({
    short: inSentence(parts),
    label: () => label(names[at], parts),
  }));
