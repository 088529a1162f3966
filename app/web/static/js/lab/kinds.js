// What differs between the three kinds of job, by their names in the API.

import { chosenRules, describeRules, rulesWhenSolved } from "../rules.js";
import { describeCards, describeDeal, describeSetup } from "../setups.js";
import { capitalised, counted, listed, number, playerNames } from "../words.js";
import { analysisTitle, analysisView, graphDownloads } from "./analysis.js";
import { comparisonView, dealtAlike } from "./comparison.js";
import { simulationView } from "./simulation.js";
import { sweptLabel } from "./sweep.js";

// A download is held in memory on its way to the disk.
const MOST_ROWS = 1_000_000;

function simulationDownloads({ completed, result }) {
  const which = completed > MOST_ROWS ? `First ${number(MOST_ROWS)} games` : "Every game";
  const limit = Math.min(completed, MOST_ROWS);
  const formats = { csv: "CSV", ndjson: "NDJSON", parquet: "Parquet" };
  const charts = {
    lengths: "Lengths",
    survival: "Survival",
    wins: "Wins",
    "top-cards": "Aces",
    ...(result.by_strength && { strength: "Strength" }),
    chances: "Chances",
    decided: "Decided",
  };
  return [
    { label: "Lengths (CSV)", route: "histogram.csv", file: "lengths.csv" },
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
    { label: "Tail chart (PNG)", route: "charts/survival.png", query: { scale: "log" }, file: "tail.png" },
  ];
}

export const UNDER_WAY = ["queued", "running"];
export const hasEnded = ({ status }) => !UNDER_WAY.includes(status);

/** A run that ended early goes by the games that it played. */
function gamesOf(job) {
  const asked = counted(job.games, job.listed ? "listed deal" : job.exhaustive ? "deal" : "game");
  if (hasEnded(job) && job.completed < job.games) return `${number(job.completed)} of ${asked}`;
  return job.exhaustive && !job.listed ? `all ${asked}` : asked;
}

const comparisonDownloads = () => [
  { label: "Table (CSV)", route: "table.csv" },
  ...["means", "wins", "survival"].flatMap((chart) =>
    ["png", "svg"].map((format) => ({
      label: `${capitalised(chart)} chart (${format.toUpperCase()})`,
      route: `charts/${chart}.${format}`,
    })),
  ),
];

/** What all the values of a sweep have in common. The base's own value of the setting plays no part. */
function describeSweep({ setup, sweep }) {
  const [part, name] = sweep.of.split(".");
  const rules = { ...chosenRules(setup), ...(part === "rules" && { [name]: undefined }) };
  const common = [
    name !== "preset" && describeRules(rules),
    part !== "players" && counted(playerNames(setup).length, "player"),
    part === "deck" ? describeRestOfDeck(setup.deck, name) : describeCards(setup),
    `seed ${setup.seed}`,
  ];
  return `“${sweptLabel(sweep)}” varies · ${common.filter(Boolean).join(" · ")}`;
}

const describeRestOfDeck = (deck, swept) =>
  ["ranks", "suits", "jokers"]
    .filter((name) => name !== swept && deck[name])
    .map((name) => counted(deck[name], name.slice(0, -1)))
    .join(", ");

function describeComparison({ setup, variants, sweep }) {
  if (sweep) return describeSweep({ setup, sweep });
  const deal = dealtAlike(variants) ? describeDeal(variants[0]) : "each with its own players or cards";
  return `${listed(variants.map(({ name }) => name))} · ${deal} · seed ${setup.seed}`;
}

const FOR_THE_SERVICE = "it starts as soon as the service takes it up";

export const KINDS = {
  simulations: {
    verb: "Simulate",
    about: "Play many games, and watch the answer settle.",
    title: (job) => capitalised(gamesOf(job)),
    describe: ({ setup }) => `${describeSetup(setup)} · seed ${setup.seed}`,
    queuedFor: FOR_THE_SERVICE,
    view: simulationView,
    downloads: simulationDownloads,
  },
  comparisons: {
    verb: "Compare",
    about: "Play the same deals under different rules, or sweep one setting.",
    title: (job) => `${counted(job.variants.length, job.sweep ? "value" : "rule set")}, ${gamesOf(job)} each`,
    describe: describeComparison,
    queuedFor: FOR_THE_SERVICE,
    view: comparisonView,
    downloads: comparisonDownloads,
  },
  analyses: {
    verb: "Solve",
    about:
      "Work the answer out, with no sampling. It takes a tiny deck, or two players whose pots are " +
      "“Shuffled into the hand”: then the full deck takes a few minutes.",
    title: analysisTitle,
    describe: ({ setup }) => describeSetup({ ...setup, rules: rulesWhenSolved(setup.rules) }),
    queuedFor: "it starts when an earlier solve ends or is cancelled, since each takes much memory",
    view: analysisView,
    downloads: graphDownloads,
  },
};
