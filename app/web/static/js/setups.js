// A setup in a line of words.

import { chosenRules, describeRules } from "./rules.js";
import { counted, deckSize, number, playerNames } from "./words.js";

const MOST_CARDS_NAMED = 8;
const MOST_HANDS_NAMED = 3;

export const MOST_PLAYERS = 64;
export const USUAL_DECK = { ranks: 13, suits: 4, jokers: 0 };

export const isUsualDeck = (deck) =>
  Object.entries(USUAL_DECK).every(([name, count]) => deck[name] === count);

export const allHandsGiven = ({ hands }) => Boolean(hands?.every(Array.isArray));

function describeHand(hand, seat) {
  const { holding = hand, size = hand.length } = hand;
  if (!holding.length) return `seat ${seat} dealt ${counted(size, "card")}`;
  const named =
    holding.length > MOST_CARDS_NAMED ? `${number(holding.length)} given cards` : holding.join(" ");
  return `seat ${seat} dealt ${named} and ${size - holding.length || "no"} more`;
}

export function describeDeck(deck) {
  const { cards, ranks, suits, jokers } = deck;
  const size = counted(deckSize(deck), "card");
  if (cards) return `${size} (${cards.length > MOST_CARDS_NAMED ? "as listed" : cards.join(" ")})`;
  if (isUsualDeck(deck)) return size;
  const extra = jokers ? ` and ${counted(jokers, "joker")}` : "";
  return `${size} (${counted(ranks, "rank")} in ${counted(suits, "suit")}${extra})`;
}

export function describeCards(setup) {
  const { deck, hands } = setup;
  if (allHandsGiven(setup)) return `${counted(hands.flat().length, "card")} as given`;
  const given = (hands ?? []).flatMap((hand, at) => (hand === "rest" ? [] : describeHand(hand, at + 1)));
  const dealt = given.length > MOST_HANDS_NAMED ? [`${given.length} hands partly given`] : given;
  return [describeDeck(deck), ...dealt].join(", ");
}

/** All but the rules: the players, the deck and the hands. */
export const describeDeal = (setup) =>
  `${counted(playerNames(setup).length, "player")} · ${describeCards(setup)}`;

export const describeSetup = (setup) => `${describeRules(chosenRules(setup))} · ${describeDeal(setup)}`;
