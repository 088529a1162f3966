// The parts of a setup that the table and the lab both ask for. Each has `element`, `read` and `write`.

import { fill, h, smallButton } from "./dom.js";
import { field, group, more, numberInput, readNumber, select, textInput } from "./fields.js";
import { optionField } from "./option-field.js";
import {
  changes,
  countsWhenSolved,
  describeChanges,
  isAutomatic,
  optionNamed,
  presetOf,
  presetTitle,
  ruleOptions,
  unattended,
  wordOf,
} from "./rules.js";
import { MOST_PLAYERS, USUAL_DECK } from "./setups.js";

/** What to say of rules that the API takes, but that will not do what people hope. */
function warningOf({ ties, pickup, at_limit }) {
  if (ties !== "return" || pickup === "aside" || at_limit !== "unfinished") return "";
  const [atLimit, turns] = [optionNamed("at_limit"), optionNamed("max_turns")];
  return (
    "When ties are taken back, a top card is never lost, so most games never end. " +
    `Set “${atLimit.label}” to “${wordOf(atLimit, "most_cards").label}”, and lower “${turns.label}”.`
  );
}

/**
 * `within` is the path to the rules' owner in the request, such as "variants.0.".
 * `inLab` folds the common options away as well as the others, since room is short there.
 */
export function rulesFields(presets, { within = "", inLab = false } = {}) {
  const preset = select(Object.fromEntries(presets.map(({ name }) => [name, presetTitle(name)])));
  const about = h("p", { class: "hint" });
  const warning = h("p", { class: "warning", role: "status" });
  const replaced = h("div", { class: "replaced buttons", role: "status" });
  const fields = ruleOptions().map((option) => ({
    option,
    ...optionField(inLab ? unattended(option) : option, `${within}rules.${option.name} ${within}${option.name}`),
  }));
  const inColumns = (common) =>
    h(
      "div",
      { class: "row options" },
      fields.filter(({ option }) => option.common === common).map(({ element }) => element),
    );
  const rare = more("More rules", inColumns(false));
  const house = inLab ? more("House rules", inColumns(true), rare) : [inColumns(true), rare];
  const element = group(
    `${within}rules`,
    field("Rules", preset, `${within}rules.preset`, !within && about),
    replaced,
    house,
    warning,
  );

  let chosenPreset = null;

  /** Options lie over the preset that they name, as in a request. */
  function write(rules) {
    const base = presetOf(rules);
    preset.value = chosenPreset = base.name;
    fill(replaced);
    about.textContent = base.description.replaceAll("`", "");
    for (const { option, write } of fields)
      write(
        { ...(!isAutomatic(option) && { [option.name]: option.default, ...base.rules }), ...rules }[
          option.name
        ],
      );
    const changed = within ? [] : changes(rules, base);
    if (inLab) house.open ||= changed.length > 0;
    rare.open ||= changed.some(({ common }) => !common);
    warn();
  }

  const read = () => ({
    preset: preset.value,
    ...Object.fromEntries(fields.map(({ option, read }) => [option.name, read()])),
  });

  function warn() {
    warning.textContent = warningOf(read());
  }

  /** Hides what plays no part in an exact answer. */
  function setSolving(solving) {
    for (const { option, element } of fields) element.hidden = solving && !countsWhenSolved(option.name);
    warning.hidden = solving;
  }

  /** The options that can differ by seat follow the number of players. */
  function setSeats(count) {
    if (count >= 2 && count <= MOST_PLAYERS) for (const each of fields) each.setSeats?.(count);
  }

  /** A preset sets every option, so it says which of the user's own it has replaced, and offers them back. */
  function choosePreset() {
    const before = { ...read(), preset: chosenPreset };
    const own = changes(before, presetOf(before)).map(({ name }) => [name, before[name]]);
    write({ preset: preset.value });
    const lost = { preset: preset.value, ...Object.fromEntries(own) };
    const phrases = describeChanges(lost);
    if (!phrases.length) return;
    const keep = smallButton("Keep mine", () => {
      write(lost);
      preset.focus();
    });
    fill(
      replaced,
      h("p", {}, `${presetTitle(preset.value)} replaced your own rules: ${phrases.join("; ")}.`),
      keep,
    );
  }

  preset.addEventListener("change", choosePreset);
  element.addEventListener("change", warn);
  write({ preset: presets[0].name });
  return { element, read, write, setSolving, setSeats };
}

export function deckFields() {
  const labels = { ranks: "Ranks", suits: "Suits", jokers: "Jokers" };
  const counts = Object.keys(labels).map((name) => [name, numberInput()]);
  const cards = textInput({ placeholder: "Such as A A 2 2 K K", oninput: adapt });

  function adapt() {
    for (const [, input] of counts) input.disabled = Boolean(cards.value.trim());
  }

  function write(deck = {}) {
    for (const [name, input] of counts) input.value = deck[name] ?? USUAL_DECK[name];
    cards.value = deck.cards?.join(" ") ?? "";
    adapt();
  }

  function read() {
    if (cards.value.trim()) return { cards: cards.value };
    return Object.fromEntries(counts.map(([name, input]) => [name, readNumber(input)]));
  }

  write();
  const row = h(
    "div",
    { class: "row" },
    counts.map(([name, input]) => field(labels[name], input, `deck.${name}`)),
  );
  return { element: group("deck", row, field("Or just these cards", cards, "deck.cards")), read, write };
}

export function seedField() {
  const input = numberInput({ placeholder: "A new shuffle", required: false });
  return {
    element: field("Seed", input, "seed", h("p", { class: "hint" }, "The same seed deals the same cards.")),
    read: () => readNumber(input),
    write: (seed) => (input.value = seed ?? ""),
  };
}
