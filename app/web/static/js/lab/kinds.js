// What differs between the three kinds of job, by their names in the API.

import { describeSetup } from "../rules.js";
import { counted, listed, number } from "../words.js";
import { analysisView, graphDownloads } from "./analysis.js";
import { comparisonView } from "./comparison.js";
import { simulationView } from "./simulation.js";

// A download is held in memory on its way to the disk.
const MOST_ROWS = 1_000_000;

function simulationDownloads({ completed }) {
  const which = completed > MOST_ROWS ? `First ${number(MOST_ROWS)} games` : "Every game";
  const limit = Math.min(completed, MOST_ROWS);
  const formats = { csv: "CSV", ndjson: "NDJSON", parquet: "Parquet" };
  const charts = { lengths: "Lengths", survival: "Survival", wins: "Wins", "top-cards": "Aces" };
  return [
    { label: "Lengths (CSV)", route: "histogram", query: { format: "csv" }, file: "lengths.csv" },
    ...Object.entries(formats).map(([format, name]) => ({
      label: `${which} (${name})`,
      route: "games",
      query: { format, limit },
      file: `games.${format}`,
    })),
    ...Object.entries(charts).map(([chart, name]) => ({
      label: `${name} chart (PNG)`,
      route: `charts/${chart}.png`,
    })),
  ];
}

export const KINDS = {
  simulations: {
    verb: "Simulate",
    about: "Play many games, and watch the answer settle.",
    title: ({ games, exhaustive }) => (exhaustive ? `All ${counted(games, "deal")}` : counted(games, "game")),
    describe: ({ setup }) => `${describeSetup(setup)} · seed ${setup.seed}`,
    view: simulationView,
    downloads: simulationDownloads,
  },
  comparisons: {
    verb: "Compare",
    about: "Play the same deals under different rules.",
    title: ({ games, variants }) => `${counted(variants.length, "rule set")}, ${counted(games, "game")} each`,
    describe: ({ setup, variants }) => `${listed(variants.map(({ name }) => name))} · seed ${setup.seed}`,
    view: comparisonView,
    downloads: () =>
      ["png", "svg"].map((format) => ({
        label: `Survival chart (${format.toUpperCase()})`,
        route: `charts/survival.${format}`,
      })),
  },
  analyses: {
    verb: "Solve",
    about: "For a tiny deck, follow every way that the game can go. No sampling: the answer is exact.",
    title: () => "The exact answer",
    describe: ({ setup }) => describeSetup(setup),
    view: analysisView,
    downloads: graphDownloads,
  },
};

export const hasEnded = ({ status }) => !["queued", "running"].includes(status);
