// What a good deal is worth to seat 1: by its top cards, and by its strength.

import { seatColour } from "../dom.js";
import { bars, plot, ticks } from "../plot.js";
import { allHandsGiven } from "../setups.js";
import { counted, number, percent, playerNames } from "../words.js";
import { panel } from "./parts.js";

// In a sample, a band with fewer games than this says little.
const LEAST_IN_BAND = 30;

export function topCardName(setup) {
  const { deck, rules } = setup;
  const isUsual = !deck.cards && deck.ranks <= 13 && !allHandsGiven(setup) && rules.ranking === "aces_high";
  return !isUsual ? "top card" : deck.jokers ? "joker" : "ace";
}

export function topCardsPanel({ setup, result }) {
  const top = topCardName(setup);
  const rows = result.by_top_cards
    .filter(({ games }) => games)
    .map(({ held, wins: [{ share }] }) => ({
      label: counted(held, top),
      share,
      colour: seatColour(1),
      value: percent(share),
    }));
  const note = `How often ${playerNames(setup)[0]} wins, by the ${top}s dealt to them.`;
  return rows.length > 1 && panel({ title: `What ${top}s are worth`, note }, bars(rows));
}

export function strengthPanel({ setup, exhaustive, result }) {
  const bands = result.by_strength?.filter(({ games }) => games) ?? [];
  const points = bands
    .filter(({ games }) => exhaustive || games >= LEAST_IN_BAND)
    .map(({ from, to, seat_1_wins: share }) => [(from + to) / 2, share]);
  if (points.length < 2) return null;
  const [weakest, strongest, colour] = [points[0], points.at(-1), seatColour(1)];
  const across = [weakest[0], strongest[0]];
  const tell = ([strength, share]) => `${percent(share, 0)} at ${number(strength)}`;
  const leftOut = points.length < bands.length ? ` Sums with under ${LEAST_IN_BAND} games are left out.` : "";
  return panel(
    {
      title: "What strength is worth",
      note: `How often ${playerNames(setup)[0]} wins, by the sum of the usual values of their cards.${leftOut}`,
    },
    plot({
      label: `The share of wins by strength: from ${tell(weakest)} to ${tell(strongest)}.`,
      x: { range: across, ticks: ticks(across, 6, 1) },
      y: { range: [0, 1], ticks: [0, 0.25, 0.5, 0.75, 1], format: (share) => percent(share, 0) },
      layers: [{ colour, line: points }],
    }),
  );
}
