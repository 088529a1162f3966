// The setup for playing again.

import { allHandsGiven } from "../setups.js";

/** Sattolo's shuffle, which never gives the order that it was given. */
function reorder(cards) {
  for (let last = cards.length - 1; last > 0; last--) {
    const other = Math.floor(Math.random() * last);
    [cards[last], cards[other]] = [cards[other], cards[last]];
  }
  return cards;
}

/** The same players, rules and cards, in a new deal. No seed would change hands that are given in full. */
export function redealOf({ seed, ...setup }) {
  if (!allHandsGiven(setup)) return setup;
  const cards = reorder(setup.hands.flat());
  return { ...setup, hands: setup.hands.map(({ length }) => cards.splice(0, length)) };
}
