// A comparison's figures, plotted against the number that was swept.

import { seatColour } from "../dom.js";
import { plot, ticks } from "../plot.js";
import { number, percent } from "../words.js";
import { leastMean, panel } from "./parts.js";
import { sweptLabel } from "./sweep.js";

const FIGURES = [
  {
    title: "Mean turns",
    about: "Of the games that end",
    of(variant) {
      const [least, { turns }] = [leastMean(variant), variant.result];
      return least ? [least, least, least] : turns && [turns.mean, ...turns.ci95];
    },
    ifCutOff: " Where games were cut off, they count at the limit, and the mean is at least what is shown.",
    format: (turns) => turns.toLocaleString("en"),
    colour: seatColour(2),
  },
  {
    title: "Seat 1’s wins",
    about: "As a share of all games",
    of: ({ result }) => [result.wins[0].share, ...result.wins[0].ci95],
    ifCutOff: " Games that were cut off are won by nobody.",
    format: (share) => percent(share, 0),
    least: 0.01,
    colour: seatColour(1),
  },
];

export const sweepsNumbers = ({ sweep }) => sweep?.values.length > 1 && sweep.values.every(Number.isInteger);

export function sweepPanels({ sweep, exhaustive, result }) {
  const across = [Math.min(...sweep.values), Math.max(...sweep.values)];
  const by = `by “${sweptLabel(sweep)}”`;
  const anyCutOff = result.variants.some(leastMean);
  return FIGURES.map(({ title, about, of, ifCutOff, format, least, colour }) => {
    const points = result.variants
      .map((variant, at) => [sweep.values[at], ...(of(variant) ?? [])])
      .filter(({ length }) => length > 1)
      .sort(([one], [other]) => one - other);
    if (!points.length) return panel({ title, note: "No game ended." });
    const up = [0, Math.max(...points.map(([, value, , high]) => (exhaustive ? value : high))) * 1.08 || 1];
    const tell = ([swept, value]) => `${format(Number(value.toPrecision(3)))} at ${number(swept)}`;
    return panel(
      {
        title,
        note: `${about}, ${by}${exhaustive ? "" : ", with the 95% interval"}.${anyCutOff ? ifCutOff : ""}`,
      },
      plot({
        label: `${title} ${by}: from ${tell(points[0])} to ${tell(points.at(-1))}.`,
        x: { range: across, ticks: ticks(across, 7, 1) },
        y: { range: up, ticks: ticks(up, 5, least), format },
        layers: [
          !exhaustive && {
            colour,
            band: points.map(([swept, , low, high]) => [swept, Math.max(low, 0), high]),
          },
          { colour, line: points },
          ...points.map((dot) => ({ colour, dot })),
        ].filter(Boolean),
      }),
    );
  });
}
