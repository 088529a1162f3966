// The API writes its refusals for scripts. These say the same, and name the controls that the page has.

import { optionNamed } from "./rules.js";

/** Each gets the quoted label of the control at fault, if there is one, and may leave the message be. */
const BY_CODE = {
  key_required: () => "Only the service’s owner may do that.",
  not_found: () => "That game or run is not there. It may have been deleted.",
  engine_changed: () => "This was played by another version of Warroom, and cannot be played again.",
  uses_chance: (control) =>
    `Every deal can be played once only if nothing else is left to chance. Change ${control ?? "the rules"}, ` +
    "or choose Solve.",
  chain_too_large: () =>
    "This game has too many positions to solve. Lower “Ranks” or “Suits”, or choose Simulate. " +
    "Two players can have the full deck solved if the pot is “Shuffled into the hand”.",
  too_many_deals: () =>
    "There are too many deals to play them all. Lower “Ranks” or “Suits”, or untick “Play every deal once instead”.",
  graph_too_large: () => "This graph is too large to draw. Try four or five cards.",
  unsupported_rule: (control) =>
    control && `Solve cannot follow this choice of ${control}. Change it, or choose Simulate.`,
  bad_hands: (control, loc) =>
    loc.at(-1) === "size" &&
    control &&
    `That is more than an even share. Name fewer cards, or untick ${control}.`,
};

const raised = (digits) => [...digits].map((digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[digit]).join("");

const labelled = (said, name) => (optionNamed(name) ? `“${optionNamed(name).label}”` : said);

const PHRASES = [
  [/\b(?:a |rules\.)?([a-z]+_[a-z_]+)\b(?![.=]\w)/g, labelled],
  [/(?<=\d)(?:e\+| × 10\^)(\d+)/g, (_, power) => ` × 10${raised(power)}`],
  [/^Variant\b/g, "Rule set"],
  [/\bvariants\b/g, "rule sets"],
  [/^players has\b/g, "The list of players has"],
  [/^Hand (\d+) names\b/g, "Player $1 is dealt"],
];

// Words in double quotes, and the part of a formula that is at fault.
const USERS_OWN = /("[^"]*"|(?<=cannot have )'[^']*')/;

/** Each phrase is a pattern and its replacement. The user's own words stay. */
export const reword = (text, phrases = PHRASES) =>
  text
    .split(USERS_OWN)
    .map((part, at) => (at % 2 ? part : phrases.reduce((said, phrase) => said.replace(...phrase), part)))
    .join("");

/** The ways in which a message may begin with its field: "variants[1].rules.face_down" or "face_down". */
function spellings(loc) {
  const steps = loc.slice(1).map((step) => (Number.isInteger(step) ? `[${step}]` : `.${step}`));
  return [steps.join("").slice(1), loc.at(-1)];
}

// A mistake in a formula is shown at that formula, so it needs no word of which variant or option it is in.
const BEFORE_A_MISTAKE = /^.*?(?= cannot have .* at character \d)/;

/** `fault` is one of the problem's `errors`, and `label` that of the control which it is about. */
export function explain(problem, { loc = [], msg = problem.message } = {}, label = null) {
  const control = label && `“${label}”`;
  const named = spellings(loc).find((spelling) => msg.startsWith(`${spelling} `));
  const field = control && (named ?? msg.match(BEFORE_A_MISTAKE)?.[0]);
  const said = field ? control + reword(msg.slice(field.length)) : reword(msg);
  return BY_CODE[problem.code]?.(control, loc) || said;
}
