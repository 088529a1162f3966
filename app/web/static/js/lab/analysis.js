// A solved game: exact, with its state graph if that is small, or else projected.

import { counted, number, percent } from "../words.js";
import { figures, lengthsPanel, panel, winsPanel } from "./parts.js";
import { picture } from "./pictures.js";

// The service's limits.
const canDraw = ({ states, transitions }) => states <= 200 && transitions <= 600;
const canList = ({ states, transitions }) => states <= 1000 && transitions <= 10_000;

export const graphDownloads = ({ result }) =>
  Object.entries({ svg: canDraw, dot: canList, json: canList })
    .filter(([, fits]) => result.exact && fits(result))
    .map(([format]) => ({ label: `Graph (${format.toUpperCase()})`, route: `graph.${format}` }));

const decimalPlaces = (error) => Math.max(0, Math.floor(-Math.log10(error)));
const solvedTo = (error) => `Solved to ${counted(decimalPlaces(error), "decimal place")}`;
const roughly = (error) => error.toLocaleString("en", { maximumSignificantDigits: 1, roundingMode: "ceil" });

function graphPanel(path, { states, transitions }, signal) {
  // For a large chain, `transitions` may count something else: the multiplications in a turn.
  const steps = canList({ states, transitions }) ? ` and ${counted(transitions, "step")} between them` : "";
  const size = counted(states, "state") + steps;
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

/** A projected answer shows no digit past its error, and so no chance that is smaller than that. */
function projectedView(job) {
  const { turns, outcomes, error_estimate: estimate } = job.result;
  const places = decimalPlaces(estimate);
  const chance = (probability) => {
    const rounded = Number(probability.toFixed(places));
    return percent(Math.min(Math.max(rounded, Number.EPSILON), 1 - Number.EPSILON), places - 2); // never "certain"
  };
  const how = "The chain is too large to solve state by state, so it was projected on fewer unknowns.";
  return [
    figures(
      ["Mean length", number(turns.mean, places), "turns"],
      ["Standard deviation", number(turns.sd, places), "turns"],
      places >= 2 && ["Draws", chance(outcomes.draw.probability), "of all games"],
      ["Unknowns", number(job.result.states), "in its equations"],
    ),
    places >= 2 &&
      winsPanel(job, {
        shareOf: ({ probability }) => Number(probability.toFixed(places)),
        valueOf: ({ probability }) => chance(probability),
      }),
    panel({
      title: "How sure is this?",
      note: `${how} Coarser projections put the error below ${roughly(estimate)}. That is an estimate, not a proof.`,
    }),
  ];
}

function exactView(job, path, signal) {
  const { turns, outcomes, states, transitions, error_bound: bound } = job.result;
  const decimals = (value) => value.toLocaleString("en", { maximumFractionDigits: 6 });
  return [
    figures(
      turns && ["Mean length", decimals(turns.mean), "turns, if the game ends"],
      turns && ["Standard deviation", decimals(turns.sd), "turns"],
      ["Never end", percent(outcomes.cycle.probability, 4), "of all games"],
      outcomes.draw.probability > 0 && ["Draws", percent(outcomes.draw.probability, 4), "of all games"],
      ["States", number(states), canList(job.result) && counted(transitions, "transition")],
    ),
    turns?.distribution?.length > 0 && lengthsPanel(turns.distribution, turns.mean),
    winsPanel(job, {
      shareOf: ({ probability }) => probability,
      valueOf: ({ probability }) => percent(probability, 4),
      note: bound ? `${solvedTo(bound)}.` : "Solved exactly.",
    }),
    graphPanel(path, job.result, signal),
  ];
}

export const analysisView = (path, signal) => (job) =>
  job.result.exact ? exactView(job, path, signal) : projectedView(job);

const WITHOUT_RESULT = { queued: "Waiting to solve the game", running: "Solving the game" };

export function analysisTitle({ status, result }) {
  if (!result) return WITHOUT_RESULT[status] ?? "The game was not solved";
  return result.exact ? "The exact answer" : solvedTo(result.error_estimate);
}
