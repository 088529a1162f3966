// The exact answer for a tiny deck, and its state graph.

import { counted, number, percent } from "../words.js";
import { figures, lengthsPanel, panel, winsPanel } from "./parts.js";
import { picture } from "./pictures.js";

// The service's limits.
const canDraw = ({ states, transitions }) => states <= 200 && transitions <= 600;
const canList = ({ states, transitions }) => states <= 1000 && transitions <= 10_000;

export const graphDownloads = ({ result }) =>
  Object.entries({ svg: canDraw, dot: canList, json: canList })
    .filter(([, fits]) => fits(result))
    .map(([format]) => ({ label: `Graph (${format.toUpperCase()})`, route: `graph.${format}` }));

const decimalPlaces = (bound) => counted(Math.floor(-Math.log10(bound)), "decimal place");

function graphPanel(path, { states, transitions }, signal) {
  const size = `${counted(states, "state")} and ${counted(transitions, "step")} between them`;
  if (!canDraw({ states, transitions })) {
    return panel({
      title: "The state graph",
      note: `With ${size}, it is too large to draw. Try four or five cards.`,
      whole: true,
    });
  }
  return panel(
    {
      title: "The state graph",
      note: "Every position that the game can reach, and every turn from one to the next.",
      whole: true,
    },
    picture(`${path}/graph.svg`, { alt: `The state graph: ${size}`, centre: 0.5, signal }),
  );
}

export const analysisView = (path, signal) => (job) => {
  const { turns, outcomes, states, transitions, error_bound: bound } = job.result;
  const decimals = (value) => value.toLocaleString("en", { maximumFractionDigits: 6 });
  return [
    figures(
      turns && ["Mean length", decimals(turns.mean), "turns, if the game ends"],
      turns && ["Standard deviation", decimals(turns.sd), "turns"],
      ["Never end", percent(outcomes.cycle.probability, 4), "of all games"],
      outcomes.draw.probability > 0 && ["Draws", percent(outcomes.draw.probability, 4), "of all games"],
      ["States", number(states), counted(transitions, "transition")],
    ),
    turns?.distribution.length > 0 && lengthsPanel(turns.distribution, turns.mean),
    winsPanel(job, {
      shareOf: ({ probability }) => probability,
      valueOf: ({ probability }) => percent(probability, 4),
      note: bound ? `Solved to ${decimalPlaces(bound)}.` : "Solved exactly.",
    }),
    graphPanel(path, job.result, signal),
  ];
};
