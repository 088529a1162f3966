// A simulation's result, as it settles and once it is in.

import { get } from "../api.js";
import { fill, h, seatColour } from "../dom.js";
import { bars, plot, ticks } from "../plot.js";
import { oneAtATime, sleep } from "../timing.js";
import { counted, duration, number, percent, playerNames } from "../words.js";
import {
  basisOf,
  failure,
  figures,
  LENGTHS_TITLE,
  leastMean,
  lengthsPanel,
  margin,
  ofThoseEnded,
  paceOf,
  panel,
  WAYS_TO_WIN,
  winsPanel,
  wonOtherwise,
} from "./parts.js";
import { recordsPanel, searchPanels } from "./replays.js";
import { structurePanel } from "./structure.js";
import { strengthPanel, topCardsPanel } from "./worth.js";

const HISTOGRAM_MS_APART = 1000;
const MOST_IN_TRACE = 400;

/** Gives the function that draws each new state of the job. It remembers the means on the way. */
export function simulationView(path, signal) {
  const showLengths = lengthsView(path, signal);
  let trace = [];
  let replays = null;
  return (job, ended) => {
    const { result, completed, exhaustive } = job;
    if (result.turns && completed !== trace.at(-1)?.completed) trace.push({ completed, ...result.turns });
    if (trace.length > MOST_IN_TRACE) trace = trace.filter((_, at) => at % 2 === 0);
    const valueOf = ({ share, ci95 }) => [
      percent(share, 2),
      !exhaustive && h("small", {}, ` ${margin(ci95, 100)}`),
    ];
    const halves = [
      result.turns && showLengths(job),
      trace.length > 1 && !exhaustive && settlingPanel(trace, ofThoseEnded(result)),
      winsPanel(job, { shareOf: ({ share }) => share, valueOf, note: "Shares of all games." }),
      wonOtherwise(result) && wonByPanel(result, valueOf),
      topCardsPanel(job),
      strengthPanel(job),
    ].filter(Boolean);
    halves[0].classList.toggle("whole", halves.length % 2 === 1);
    const basis = h("p", { class: "hint whole" }, basisOf(job));
    if (ended) replays ??= [structurePanel(path, job, signal), recordsPanel(path, result), searchPanels(path, job, signal)];
    return [headline(job), basis, halves, replays];
  };
}

/** The histogram takes a request of its own, so its panel fills itself, and holds up no other. */
function lengthsView(path, signal) {
  const element = panel({ title: LENGTHS_TITLE, note: "Drawing…" });
  let [job, drawn] = [null, null];
  const load = oneAtATime(async () => {
    while (drawn !== job && !signal.aborted) {
      drawn = job;
      const loaded = await get(`${path}/histogram`, {}, signal).then(
        // A job that another process runs may be ahead of its stored histogram.
        ({ turns }) => turns.length > 0 && lengthsPanel(turns, job.result.turns.mean),
        (error) => panel({ title: LENGTHS_TITLE }, failure(error, retry)),
      );
      if (loaded) fill(element, [...loaded.children]);
      await sleep(HISTOGRAM_MS_APART);
    }
  });

  function retry() {
    drawn = null;
    load();
  }

  return (latest) => {
    job = latest;
    load();
    return element;
  };
}

function headline(job) {
  const { turns, wars, wins, minutes, outcomes } = job.result;
  const { cycle, draw, turn_limit: cut } = outcomes;
  const [which, least] = [ofThoseEnded(job.result), leastMean(job)];
  const proven = cycle.count ? `${counted(cycle.count, "game")}, proven` : "no cycle was found";
  return figures(
    job.setup.hands && [`${playerNames(job.setup)[0]} wins`, percent(wins[0].share), "of all games"],
    cut.count && [
      "Mean length",
      `≥ ${number(least, 1)}`,
      `turns, or ${number(Math.floor((least * job.seconds_per_turn) / 6) / 10, 1)} minutes, counting those cut off at the limit` +
        (cycle.count ? ", but not the endless" : ""),
    ],
    turns && [
      `Mean ${which || "length"}`,
      number(turns.mean, 1),
      job.exhaustive ? "turns" : `turns ${margin(turns.ci95)}`,
    ],
    turns && [
      `Median ${which || "length"}`,
      number(turns.median),
      `turns, or ${duration(minutes.median * 60)} ${paceOf(job)}`,
    ],
    wars && ["Wars in a game", number(wars.mean, 1), `on average${which && `, ${which}`}`],
    cut.count && ["Cut off", percent(cut.share, 2), `at turn ${number(job.setup.rules.max_turns)}`],
    ["Never end", percent(cycle.share, 2), cut.count ? "or more, as some were cut off" : proven],
    draw.count && ["Draws", percent(draw.share, 2), counted(draw.count, "game")],
  );
}

function settlingPanel(trace, which) {
  const [low, high] = [
    Math.min(...trace.map(({ ci95 }) => ci95[0])),
    Math.max(...trace.map(({ ci95 }) => ci95[1])),
  ];
  const room = (high - low) * 0.05 || 1;
  const last = trace.at(-1);
  const [across, up] = [
    [0, last.completed],
    [low - room, high + room],
  ];
  const colour = seatColour(2);
  return panel(
    { title: "The mean settles", note: `Mean turns ${which} and their 95% interval, by games played.` },
    plot({
      label: `The mean length went from ${number(trace[0].mean, 2)} to ${number(last.mean, 2)} turns.`,
      x: { range: across, ticks: ticks(across, 5, 1) },
      y: { range: up, ticks: ticks(up, 5), format: (mean) => mean.toLocaleString("en") },
      layers: [
        { colour, band: trace.map(({ completed, ci95 }) => [completed, ...ci95]) },
        { colour, line: trace.map(({ completed, mean }) => [completed, mean]) },
        { colour, dot: [last.completed, last.mean] },
      ],
    }),
  );
}

function wonByPanel({ won_by: wonBy }, valueOf) {
  const rows = Object.entries(WAYS_TO_WIN)
    .filter(([way]) => wonBy[way].count)
    .map(([way, label]) => ({
      label,
      share: wonBy[way].share,
      colour: seatColour(4),
      value: valueOf(wonBy[way]),
    }));
  return panel({ title: "How games are won", note: "Shares of all games." }, bars(rows));
}
