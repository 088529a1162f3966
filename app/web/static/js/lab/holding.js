// The fields for the cards that player 1 is known to be dealt.

import { h } from "../dom.js";
import { field, textInput } from "../fields.js";
import { deckSize, playerNames } from "../words.js";

const MOST_PLAYERS = 64;

const evenShare = (deck, seats) => Math.floor(deckSize(deck) / seats);

/** What the fields must hold to give a setup's hands, or null if they cannot. */
export function holdingOf(setup) {
  if (!setup.hands) return {};
  const [{ holding, size }, ...others] = setup.hands;
  const fillUp = size === evenShare(setup.deck, playerNames(setup).length);
  const fits =
    holding?.length && others.every((hand) => hand === "rest") && (fillUp || size === holding.length);
  return fits ? { holding: holding.join(" "), fillUp } : null;
}

export function holdingFields() {
  const cards = textInput({ placeholder: "Such as A A K" });
  const tick = h("input", { type: "checkbox" });

  function read({ players, deck }) {
    // With a bad number of players, that is the fault to hear about.
    if (!cards.value.trim() || !(players >= 2 && players <= MOST_PLAYERS)) return undefined;
    const size = tick.checked ? evenShare(deck, players) : undefined;
    return [{ holding: cards.value, size }, ...Array(players - 1).fill("rest")];
  }

  function write({ holding = "", fillUp = true }) {
    cards.value = holding;
    tick.checked = fillUp;
  }

  const element = [
    field("Player 1 is dealt", cards, "hands"),
    field("and more, up to an even share", tick, "hands.0.size"),
  ];
  return { element, read, write, isGiven: () => Boolean(cards.value.trim()) };
}
