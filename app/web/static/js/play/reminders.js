// The rules that someone at the table must know to follow the game, where they are not the usual ones.

import { optionNamed, recipeOf } from "../rules.js";
import { counted, number, suitName } from "../words.js";
import { setsAside } from "./scene.js";

const MOST_RANKS_NAMED = 15;
const LONGEST_QUOTED = 50;
const RANKINGS = { aces_low: "Aces are low.", reversed: "The lowest card wins." };

function tellRanking(ranking) {
  if (!Array.isArray(ranking)) return RANKINGS[ranking];
  return ranking.length > MOST_RANKS_NAMED
    ? `The cards have an order of their own, from ${ranking[0]} up to ${ranking.at(-1)}.`
    : `From low to high: ${ranking.join(" ")}.`;
}

/** A recipe goes by its name, for those who may read the options. A long formula would push the cards away. */
function tellFormula(name, formula, lead) {
  const recipe = optionNamed(name) && recipeOf(optionNamed(name), formula);
  if (recipe) return `${recipe.label}.`;
  return `${lead} ${formula.length > LONGEST_QUOTED ? "the formula below" : `“${formula}”`}.`;
}

export const tellDiscard = ({ discard }) =>
  discard && tellFormula("discard", discard, "Cards leave the game by");

/** Which cards beat which. These are the rules as they were given, and no reading of any battle. */
export function tellOrder({ ranking, suit_order, lowest_beats_highest, score }) {
  if (score) return tellFormula("score", score, "A card’s strength goes by");
  const upset =
    ranking === "reversed"
      ? "But the very highest beats the very lowest."
      : "The lowest card beats the highest.";
  const suits = suit_order && [...suit_order].toReversed().map(suitName).join(", then ");
  return [tellRanking(ranking), lowest_beats_highest && upset, suits && `Ties go to ${suits}.`]
    .filter(Boolean)
    .join(" ");
}

/** The ways to win other than taking every card. */
export function tellGoal(rules) {
  return [
    rules.wars_to_win && `The first to win ${counted(rules.wars_to_win, "war")} wins the game.`,
    setsAside(rules) && "Cards that are won go aside, and after one pass the most cards win.",
    rules.at_limit === "most_cards" && `At turn ${number(rules.max_turns)}, the most cards win.`,
  ]
    .filter(Boolean)
    .join(" ");
}
