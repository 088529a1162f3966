// The parts of a setup that the table and the lab both ask for. Each has `element`, `read` and `write`.

import { h } from "./dom.js";
import { field, group, more, numberInput, readNumber, select } from "./fields.js";
import { nearestPreset, OPTIONS, presetTitle } from "./rules.js";
import { USUAL_DECK } from "./setups.js";

function optionControl({ choices, tick }) {
  if (tick) return h("input", { type: "checkbox" });
  return choices ? select(choices) : numberInput();
}

/** `within` is the path to the rules' owner in the request, such as "variants.0.". */
export function rulesFields(presets, within = "") {
  const preset = select(Object.fromEntries(presets.map(({ name }) => [name, presetTitle(name)])));
  const about = h("p", { class: "hint" });
  const controls = Object.entries(OPTIONS).map(([name, option]) => [name, optionControl(option)]);
  const house = more(
    "House rules",
    controls.map(([name, control]) =>
      field(OPTIONS[name].label, control, `${within}rules.${name} ${within}${name}`),
    ),
  );

  /** Options lie over the preset that they name, as in a request. */
  function write(rules) {
    const base = presets.find(({ name }) => name === rules.preset) ?? nearestPreset(rules);
    preset.value = base.name;
    about.textContent = base.description.replaceAll("`", "");
    for (const [name, control] of controls) {
      // The form has one pickup for all seats.
      const value = Array.isArray(rules[name]) ? rules[name][0] : (rules[name] ?? base.rules[name]);
      control[OPTIONS[name].tick ? "checked" : "value"] = value;
    }
    house.open ||= controls.some(([name]) => name in rules && rules[name] !== base.rules[name]) && !within;
  }

  function read() {
    const values = controls.map(([name, control]) => {
      const { tick, choices } = OPTIONS[name];
      return [name, tick ? control.checked : choices ? control.value : readNumber(control)];
    });
    return { preset: preset.value, ...Object.fromEntries(values) };
  }

  /** Hides the options that play no part in an exact answer. */
  function setSolving(solving) {
    for (const [name, control] of controls) control.parentElement.hidden = solving && OPTIONS[name].notSolved;
  }

  preset.addEventListener("change", () => write({ preset: preset.value }));
  write({ preset: presets[0].name });
  const element = group(
    `${within}rules`,
    field("Rules", preset, `${within}rules.preset`, !within && about),
    house,
  );
  return { element, read, write, setSolving };
}

export function deckFields() {
  const inputs = { ranks: numberInput(), suits: numberInput(), jokers: numberInput() };
  const labels = { ranks: "Ranks", suits: "Suits", jokers: "Jokers" };
  const entries = Object.entries(inputs);
  const write = (deck) => {
    for (const [name, input] of entries) input.value = { ...USUAL_DECK, ...deck }[name];
  };
  write({});
  return {
    element: group(
      "deck",
      h(
        "div",
        { class: "row" },
        entries.map(([name, input]) => field(labels[name], input, `deck.${name}`)),
      ),
    ),
    read: () => Object.fromEntries(entries.map(([name, input]) => [name, readNumber(input)])),
    write,
  };
}

export function seedField() {
  const input = numberInput({ placeholder: "A new shuffle", required: false });
  return {
    element: field("Seed", input, "seed", h("p", { class: "hint" }, "The same seed deals the same cards.")),
    read: () => readNumber(input),
    write: (seed) => (input.value = seed ?? ""),
  };
}
