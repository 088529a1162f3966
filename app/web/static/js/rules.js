// The presets and the rule options, as the API describes them, and rules in words.

import { get } from "./api.js";
import { capitalised, deckSize, number, playerNames, uncapitalised } from "./words.js";

const MOST_LISTED = 15;
const MOST_SEATS_LISTED = 4;
const NAME_IN_BRACES = /{(\w+)}/g;

let presets = null;
let options = [];

/** Gives the presets. The rest of this module needs it to have run. */
export async function loadRules() {
  if (!presets) {
    const pages = await Promise.all([get("presets"), get("rule-options")]);
    [presets, options] = pages.map(({ items }) => items);
  }
  return presets;
}

export const ruleOptions = () => options;
export const optionNamed = (name) => options.find((option) => option.name === name);
export const isSwitch = (option) => option.default === false;
export const canBeOff = (option) => option.default === null && !isAutomatic(option);
/** Whether the service chooses the value, unless one is typed. */
export const isAutomatic = (option) => option.name === "max_turns";
export const takesNumbers = (option) => option.minimum !== null;
export const wordOf = (option, value) => option.words.find((word) => word.value === value);
export const takesFormula = (option) => option.recipes.length > 0;
export const recipeOf = (option, value) => option.recipes.find((recipe) => recipe.formula === value);
export const isFormula = (option, value) =>
  takesFormula(option) && typeof value === "string" && !wordOf(option, value);
export const aboutFormula = ({ formula_help }) => formula_help.replaceAll("`", "");

/** The option without what needs a person at the table, which the Lab has not. */
export const unattended = (option) => ({
  ...option,
  words: option.words.filter(({ value }) => value !== "chosen"),
});

const TITLES = {
  "art-of-war": "Art of War",
  codingame: "CodinGame",
  "one-pass": "One pass",
  razboi: "Război",
};
export const presetTitle = (name) => TITLES[name] ?? capitalised(name);

/** The default of `max_turns` grows with the deck. */
const usualLimit = (cards) => Math.min(Math.max(4 * cards ** 2, 100_000), 10_000_000);

/** A stored setup's rules, without a limit on turns that nobody chose. */
export function chosenRules({ rules, players, deck, hands }) {
  const cards = hands?.every(Array.isArray) ? hands.flat().length : deckSize(deck);
  const evenlyDealt = cards - (cards % playerNames({ players }).length);
  return [cards, evenlyDealt].map(usualLimit).includes(rules.max_turns)
    ? { ...rules, max_turns: undefined }
    : rules;
}

/** The options that these rules set otherwise than the preset does. */
export const changes = (rules, preset) =>
  options.filter(({ name }) => rules[name] !== undefined && `${rules[name]}` !== `${preset.rules[name]}`);

/** The preset that the rules name, or else the one that differs least from them. */
export const presetOf = (rules) =>
  presets.find(({ name }) => name === rules.preset) ??
  presets.reduce((best, each) => (changes(rules, each).length < changes(rules, best).length ? each : best));

function written(value) {
  if (!Array.isArray(value)) return typeof value === "number" ? number(value) : value;
  return (value.length > MOST_LISTED ? [...value.slice(0, 3), "…", ...value.slice(-3)] : value).join(" ");
}

/** A word or a recipe by its plain name, and any other formula as it was written. */
function nameOf(option, value) {
  const known = wordOf(option, value) ?? recipeOf(option, value);
  return known ? uncapitalised(known.label) : value;
}

/** How to tell an option's value, with the names of options in braces where their values go. */
function phraseOf(option, value) {
  const [label, word] = [option.label.toLowerCase(), wordOf(option, value)];
  if (word) return word.says || `${label}: ${word.label.toLowerCase()}`;
  if (value === null || value === false) return `${label}: off`;
  if (option.per_seat) {
    const each = [value].flat().map((one) => nameOf(option, one));
    return `${label}: ${each.length > MOST_SEATS_LISTED ? "by seat" : each.join(" / ")}`;
  }
  if (isFormula(option, value)) return recipeOf(option, value) ? nameOf(option, value) : `${label}: ${value}`;
  return option.says || (value === true ? label : `${label} {${option.name}}`);
}

/** A phrase for each option that these rules set otherwise than their preset, such as "5 face down". */
export function describeChanges(rules) {
  const preset = presetOf(rules);
  const phrases = changes(rules, preset).map((option) => [option.name, phraseOf(option, rules[option.name])]);
  const isToldByAnother = (name) =>
    phrases.some(([other, told]) => other !== name && told.includes(`{${name}}`));
  const valueOf = (_, name) => written(rules[name] ?? preset.rules[name] ?? "…");
  return phrases
    .filter(([name]) => !isToldByAnother(name))
    .map(([, phrase]) => phrase.replace(NAME_IN_BRACES, valueOf));
}

/** Such as "Classic (5 face down)". */
export function nameRules(rules, noun = "") {
  const changed = describeChanges(rules);
  return `${presetTitle(presetOf(rules).name)}${noun}${changed.length ? ` (${changed.join("; ")})` : ""}`;
}

export const describeRules = (rules) => nameRules(rules, " rules");

/** An analysis follows a game for ever, so it takes a limit on turns and does nothing with it. */
export const countsWhenSolved = (name) => name !== "max_turns";

export const rulesWhenSolved = (rules) =>
  Object.fromEntries(Object.entries(rules).filter(([name]) => countsWhenSolved(name)));
