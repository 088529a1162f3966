// The presets and the house rules, by their names on the page.

import { get } from "./api.js";
import { capitalised, number } from "./words.js";

export const OPTIONS = {
  face_down: { label: "Cards face down in a war" },
  short_hand: {
    label: "With too few cards for a war",
    choices: {
      card_stands: "Your last card stands",
      last_card: "You show your last card",
      shorten: "Everyone lays fewer",
      lose: "You lose",
      draw: "The game is a draw",
    },
  },
  pickup: {
    label: "Picking up the pot",
    choices: {
      random: "Under the hand, in any order",
      shuffle_in: "Shuffled into the hand",
      reshuffle: "Onto a pile, shuffled later",
      winner_first: "Winner’s cards first",
      winner_last: "Winner’s cards last",
      seat_order: "In seat order",
      as_played: "As they were played",
      last_first: "Last cards first",
      high_first: "High cards first",
      low_first: "Low cards first",
    },
  },
  war_players: { label: "Who fights a war", choices: { tied: "Those who tied", all: "Everyone" } },
  leftover: { label: "Cards left over in the deal", choices: { remove: "Put aside", deal: "Dealt anyway" } },
  max_turns: { label: "Stop at turn", notSolved: true },
  lowest_beats_highest: { label: "The lowest card beats the highest", tick: true },
};

let presets = null;

export async function loadPresets() {
  presets ??= (await get("presets")).items;
  return presets;
}

const TITLES = { "art-of-war": "Art of War", codingame: "CodinGame" };
export const presetTitle = (name) => TITLES[name] ?? capitalised(name);

const changes = (rules, preset) =>
  Object.keys(OPTIONS).filter((name) => rules[name] !== undefined && rules[name] !== preset.rules[name]);

/** The preset that differs least from these rules. `loadPresets` must have run. */
export const nearestPreset = (rules) =>
  presets.reduce((best, each) => (changes(rules, each).length < changes(rules, best).length ? each : best));

function describeOption(name, value) {
  if (name === "face_down") return `${value} face down`;
  if (name === "max_turns") return `at most ${number(value)} turns`;
  if (name === "lowest_beats_highest") return value ? "lowest beats highest" : "highest always wins";
  const { label, choices } = OPTIONS[name];
  return `${label}: ${choices[value] ?? "differs by seat"}`.toLowerCase();
}

/** Such as "Classic (5 face down)". Rules from a form go by the preset that they name. */
export function nameRules(rules, noun = "") {
  const preset = presets.find(({ name }) => name === rules.preset) ?? nearestPreset(rules);
  const changed = changes(rules, preset).map((name) => describeOption(name, rules[name]));
  return `${presetTitle(preset.name)}${noun}${changed.length ? ` (${changed.join("; ")})` : ""}`;
}

export const describeRules = (rules) => nameRules(rules, " rules");

/** Only the options that play a part in an exact answer. */
export const rulesWhenSolved = (rules) =>
  Object.fromEntries(Object.entries(rules).filter(([name]) => !OPTIONS[name]?.notSolved));
