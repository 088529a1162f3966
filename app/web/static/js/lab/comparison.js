// A comparison's rule sets, side by side.

import { h, seatColour } from "../dom.js";
import { bars } from "../plot.js";
import { describeRules } from "../rules.js";
import { duration, number, percent } from "../words.js";
import { margin, panel, picture } from "./parts.js";

/** A difference from the first rule set. One whose interval holds zero may be luck. */
function change(difference, unit, scale = 1) {
  if (!difference) return null;
  const { value, ci95 } = difference;
  if (ci95 && ci95[0] <= 0 && ci95[1] >= 0) return h("small", {}, "no clear difference");
  return h(
    "small",
    {},
    `${value < 0 ? "−" : "+"}${number(Math.abs(value) * scale, scale > 1 ? 2 : 1)} ${ci95 ? margin(ci95, scale) : ""} ${unit}`,
  );
}

const ROWS = {
  Rules: ({ setup }) => h("small", {}, describeRules(setup.rules)),
  "Mean turns": ({ result: { turns }, difference }) =>
    turns && [number(turns.mean, 1), change(difference?.mean_turns, "turns")],
  "Median turns": ({ result: { turns } }) => turns && number(turns.median),
  "Median time": ({ result: { minutes } }) => minutes && duration(minutes.median * 60),
  "Mean wars": ({ result: { wars } }) => wars && number(wars.mean, 1),
  "Never end": ({ result, difference }) => [
    percent(result.outcomes.cycle.share, 2),
    change(difference?.cycle_share, "points", 100),
  ],
  "Seat 1 wins": ({ result, difference }) => [
    percent(result.wins[0].share, 2),
    change(difference?.seat_1_wins, "points", 100),
  ],
};

function table(variants) {
  const head = h(
    "tr",
    {},
    h("td"),
    variants.map(({ name }) => h("th", { scope: "col" }, name)),
  );
  const rows = Object.entries(ROWS).map(([title, cell]) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, title),
      variants.map((variant) => h("td", {}, cell(variant) ?? "none ended")),
    ),
  );
  return h(
    "div",
    { class: "sideways", tabindex: 0 },
    h("table", { class: "side-by-side" }, h("thead", {}, head), h("tbody", {}, rows)),
  );
}

function meanBars(variants) {
  const longest = Math.max(1, ...variants.map(({ result }) => result.turns?.mean ?? 0));
  return bars(
    variants.map(({ name, result: { turns } }, at) => ({
      label: name,
      share: (turns?.mean ?? 0) / longest,
      colour: seatColour(at + 1),
      value: turns ? `${number(turns.mean, 1)} turns` : "none ended",
    })),
  );
}

export const comparisonView =
  (path, signal) =>
  ({ result: { variants } }, ended) => [
    panel({ title: "Mean length", note: "Of the games that end.", whole: true }, meanBars(variants)),
    panel(
      {
        title: "Side by side",
        note: `Differences are from ${variants[0].name}, with 95% margins.`,
        whole: true,
      },
      table(variants),
    ),
    ended &&
      panel(
        { title: "Still playing?", whole: true },
        picture(`${path}/charts/survival.svg`, {
          alt: "For each rule set, the share of games still going after each turn",
          signal,
        }),
      ),
  ];
