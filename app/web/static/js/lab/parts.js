// The pieces that the lab's results are made of.

import { h, NEUTRAL, seatColour, smallButton } from "../dom.js";
import { explain } from "../messages.js";
import { bars, plot, ticks } from "../plot.js";
import { counted, number, percent, playerNames } from "../words.js";

export const LENGTHS_TITLE = "How long games last";
const MOST_COLUMNS = 70;
const NO_WINNER = { draw: "A draw", cycle: "Never ends", turn_limit: "Cut off" };

export const panel = ({ title, note, whole }, ...children) =>
  h(
    "section",
    { class: whole ? "panel whole" : "panel" },
    h("h3", {}, title),
    note && h("p", { class: "hint" }, note),
    children,
  );

/** Each is [name, value, note], or falsy to be left out. */
export const figures = (...list) =>
  h(
    "dl",
    { class: "figures whole" },
    list
      .filter(Boolean)
      .map(([name, value, note]) =>
        h("div", {}, h("dt", {}, name), h("dd", {}, h("b", {}, value), h("small", {}, note))),
      ),
  );

/** In place of a part that could not be loaded. */
export const failure = (error, retry) =>
  h("div", { class: "buttons" }, h("p", { class: "error" }, explain(error)), smallButton("Try again", retry));

/** The share of a result's games that have no length: the endless ones, and those cut off. */
export const shareUnended = ({ outcomes }) => outcomes.cycle.share + outcomes.turn_limit.share;

const countEnded = ({ outcomes }) => outcomes.won.count + outcomes.draw.count;

/** Which games a result's lengths cover, where that is not all. Such as "of the 20.1% that ended". */
export const ofThoseEnded = (result) =>
  shareUnended(result) > 0 ? `of the ${percent(1 - shareUnended(result))} that ended` : "";

/** The least that the mean length can be, with each game that was cut off counted at the limit. Or null. */
export function leastMean({ setup, result }) {
  const [ended, cut] = [countEnded(result), result.outcomes.turn_limit.count];
  if (!cut) return null;
  const mean = ((result.turns?.mean ?? 0) * ended + cut * setup.rules.max_turns) / (ended + cut);
  return Math.floor(mean * 10) / 10;
}

export const WAYS_TO_WIN = { last_player: "Last with cards", most_cards: "Most cards", wars: "Wars won" };

/** Whether any game was won in another way than the usual one. */
export const wonOtherwise = ({ won_by: wonBy, outcomes }) =>
  Boolean(wonBy) && wonBy.last_player.count < outcomes.won.count;

export const paceOf = ({ seconds_per_turn: seconds }) =>
  `at ${seconds} second${seconds === 1 ? "" : "s"} a turn`;

/** What a job's figures rest on. Every deal is played in order, so a part of them is no random sample. */
export function basisOf({ exhaustive, listed, completed, result, caveat }) {
  if (caveat) return "These figures are not exact.";
  if (!exhaustive) return "From a sample, with 95% margins.";
  if (result.final) return listed ? "Counted over the deals that were listed." : "Counted over every deal.";
  return `Only the first ${counted(completed, "deal")}, in order. They are no random sample, and the rest may differ widely.`;
}

export const clearOfZero = ([low, high]) => low > 0 || high < 0;

/** Half the width of an interval, to two figures. */
export function margin([low, high], scale = 1) {
  return `± ${(((high - low) / 2) * scale).toLocaleString("en", { maximumSignificantDigits: 2 })}`;
}

/** `shareOf` reads an entry of `wins` or `outcomes`, and `valueOf` writes it. */
export function winsPanel({ setup, result }, { shareOf, valueOf, note }) {
  const row = (label, entry, colour) => ({ label, colour, share: shareOf(entry), value: valueOf(entry) });
  const seats = playerNames(setup).map((name, at) => row(name, result.wins[at], seatColour(at + 1)));
  const others = Object.entries(NO_WINNER)
    .filter(([outcome]) => result.outcomes[outcome] && shareOf(result.outcomes[outcome]) > 0)
    .map(([outcome, label]) => row(label, result.outcomes[outcome], NEUTRAL));
  return panel({ title: "Who wins", note }, bars([...seats, ...others]));
}

/** `lengths` are [turns, weight], shortest first. The long tail is left off. */
export function lengthsPanel(lengths, mean) {
  const total = lengths.reduce((sum, [, weight]) => sum + weight, 0);
  let below = 0;
  const [longest] = lengths.find(([, weight]) => (below += weight) >= total * 0.995);
  // Odd and even lengths are not equally common, so a column holds as many of each.
  const width = longest <= MOST_COLUMNS ? 1 : 2 * Math.ceil(longest / MOST_COLUMNS / 2);
  const shares = Array(Math.ceil(longest / width)).fill(0);
  for (const [turns, weight] of lengths) {
    const column = Math.ceil(turns / width) - 1;
    if (column in shares) shares[column] += weight / total;
  }
  const [across, up] = [
    [0, Math.max(shares.length * width + 1, mean)],
    [0, Math.max(...shares) * 1.12],
  ];
  const columns = shares.map((share, at) => [(at + 0.08) * width + 0.5, (at + 0.92) * width + 0.5, share]);
  const each = width === 1 ? "their length in turns" : `their length, in steps of ${number(width)} turns`;
  return panel(
    { title: LENGTHS_TITLE, note: `The share of finished games, by ${each}.` },
    plot({
      label: `The lengths of games. The mean is ${number(mean, 1)} turns, and 99.5% are over by turn ${number(longest)}.`,
      x: { range: across, ticks: ticks(across, 6, 1), format: (turns) => number(turns) },
      y: { range: up, ticks: ticks(up, 5, 0.01), format: (share) => percent(share, 0) },
      layers: [
        { columns, colour: seatColour(1) },
        { mark: mean, label: "mean" },
      ],
    }),
  );
}
