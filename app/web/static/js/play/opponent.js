// The fields of a new game that say who decides the order of a pot: you, and your opponent.

import { h } from "../dom.js";
import { field, select } from "../fields.js";

const OPPONENTS = {
  "": "As the rules say",
  random: "The parakeet (any order)",
  high_first: "High cards first",
  counter: "The card counter",
  chosen: "Somebody here, who chooses too",
};

export function opponentFields() {
  const chooses = h("input", { type: "checkbox" });
  const opponent = select(OPPONENTS);
  const [own, others] = [field("", chooses), field("Opponent", opponent)];

  /** In a room, everyone chooses or nobody does. */
  function setShared(isShared) {
    own.querySelector("label").textContent = `${isShared ? "Everyone chooses" : "You choose"} the order`;
    others.hidden = isShared;
  }

  /** Gives the rules with these fields laid over their `pickup`. You are seat 1. */
  function layOver(rules, players) {
    if (others.hidden) return chooses.checked ? { ...rules, pickup: "chosen" } : rules;
    if (!chooses.checked && !opponent.value) return rules;
    const pickup = Array.from(
      { length: players },
      (_, at) =>
        (at ? opponent.value : chooses.checked && "chosen") ||
        [rules.pickup].flat()[at] ||
        [rules.pickup].flat()[0],
    );
    return { ...rules, pickup };
  }

  /** Takes out of the rules what these fields can show, and gives the rest. */
  function takeFrom(rules) {
    const { pickup, ...rest } = rules;
    const [first, second = first, ...more] = [pickup].flat();
    const fits = more.every((each) => each === second) && (first === "chosen" || second === "counter");
    chooses.checked = fits && first === "chosen";
    opponent.value = fits && second in OPPONENTS ? second : "";
    if (!fits) return rules;
    if (!chooses.checked) return { ...rest, pickup: first };
    return opponent.value ? rest : { ...rest, pickup: second };
  }

  return { element: h("div", { class: "row options" }, own, others), setShared, layOver, takeFrom };
}
