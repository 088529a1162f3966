// A simulation's result, as it settles and once it is in.

import { goTo } from "../address.js";
import { get, post } from "../api.js";
import { fill, h, seatColour } from "../dom.js";
import { report } from "../notice.js";
import { bars, plot, ticks } from "../plot.js";
import { allHandsGiven } from "../setups.js";
import { oneAtATime, sleep } from "../timing.js";
import { counted, duration, number, percent, playerNames } from "../words.js";
import {
  basisOf,
  failure,
  figures,
  LENGTHS_TITLE,
  lengthsPanel,
  margin,
  paceOf,
  panel,
  shareUnended,
  winsPanel,
} from "./parts.js";

const HISTOGRAM_MS_APART = 1000;
const MOST_IN_TRACE = 400;
const RECORDS = {
  longest: ["Longest game", "turn"],
  shortest: ["Shortest game", "turn"],
  most_wars: ["Most wars", "war"],
  deepest_war: ["Most ties in a row", "tie"],
  longest_cycle: ["Longest cycle", "turn"],
};

/** Gives the function that draws each new state of the job. It remembers the means on the way. */
export function simulationView(path, signal) {
  const showLengths = lengthsView(path, signal);
  let trace = [];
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
      trace.length > 1 && !exhaustive && settlingPanel(trace),
      winsPanel(job, { shareOf: ({ share }) => share, valueOf, note: "Shares of all games." }),
      result.by_top_cards.length > 1 && acesPanel(job),
    ].filter(Boolean);
    halves[0].classList.toggle("whole", halves.length % 2 === 1);
    const basis = h("p", { class: "hint whole" }, basisOf(job));
    return [headline(job), basis, halves, ended && recordsPanel(path, result.records)];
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
  const which = shareUnended(job.result) > 0 ? ", if it ends" : " length";
  const proven = cycle.count ? `${counted(cycle.count, "game")}, proven` : "no cycle was found";
  return figures(
    job.setup.hands && [`${playerNames(job.setup)[0]} wins`, percent(wins[0].share), "of all games"],
    turns && [
      `Mean${which}`,
      number(turns.mean, 1),
      job.exhaustive ? "turns" : `turns ${margin(turns.ci95)}`,
    ],
    turns && [
      `Median${which}`,
      number(turns.median),
      `turns, or ${duration(minutes.median * 60)} ${paceOf(job)}`,
    ],
    wars && ["Wars in a game", number(wars.mean, 1), "on average"],
    cut.count && ["Cut off", percent(cut.share, 2), "at the limit on turns"],
    ["Never end", percent(cycle.share, 2), cut.count ? "or more, as some were cut off" : proven],
    draw.count && ["Draws", percent(draw.share, 2), counted(draw.count, "game")],
  );
}

function settlingPanel(trace) {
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
    { title: "The mean settles", note: "Mean turns and their 95% interval, by games played." },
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

function acesPanel({ setup, result }) {
  const { deck } = setup;
  const top = deck.ranks > 13 || allHandsGiven(setup) ? "top card" : deck.jokers ? "joker" : "ace";
  const rows = result.by_top_cards
    .filter(({ games }) => games)
    .map(({ held, wins: [{ share }] }) => ({
      label: counted(held, top),
      share,
      colour: seatColour(1),
      value: percent(share),
    }));
  return (
    rows.length > 1 &&
    panel(
      {
        title: `What ${top}s are worth`,
        note: `How often ${playerNames(setup)[0]} wins, by the ${top}s dealt to them.`,
      },
      bars(rows),
    )
  );
}

function recordsPanel(path, records) {
  const replay = oneAtATime(async (index) =>
    goTo(`games/${(await post(`${path}/games/${index}/replay`)).id}`),
  );
  const buttons = Object.entries(RECORDS)
    .filter(([name]) => records[name]?.value)
    .map(([name, [title, unit]]) =>
      h(
        "button",
        { type: "button", onclick: () => replay(records[name].index).catch(report) },
        h("span", {}, title),
        h("b", {}, counted(records[name].value, unit)),
        h("small", {}, "Replay it"),
      ),
    );
  return (
    buttons.length > 0 &&
    panel(
      { title: "Records", note: "Any of them can be dealt again on the table.", whole: true },
      h("div", { class: "records" }, buttons),
    )
  );
}
