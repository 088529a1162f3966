// A simulation's result, as it settles and once it is in.

import { goTo } from "../address.js";
import { get, post } from "../api.js";
import { h, seatColour } from "../dom.js";
import { report } from "../notice.js";
import { bars, plot, ticks } from "../plot.js";
import { counted, duration, number, percent, playerNames } from "../words.js";
import { figures, lengthsPanel, margin, panel, winsPanel } from "./parts.js";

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
  let trace = [];
  let lengths = [];
  let askedAt = -Infinity;
  const loadLengths = async () => {
    askedAt = Infinity;
    lengths = (await get(`${path}/histogram`, {}, signal).finally(() => (askedAt = performance.now()))).turns;
  };
  return async (job, ended) => {
    const { result, completed } = job;
    if (result.turns && completed !== trace.at(-1)?.completed) trace.push({ completed, ...result.turns });
    if (trace.length > MOST_IN_TRACE) trace = trace.filter((_, at) => at % 2 === 0);
    if (ended) await loadLengths();
    else if (performance.now() - askedAt > HISTOGRAM_MS_APART) await loadLengths().catch(() => {});
    const exact = job.exhaustive && result.final;
    const valueOf = ({ share, ci95 }) => [
      percent(share, 2),
      !exact && h("small", {}, ` ${margin(ci95, 100)}`),
    ];
    const halves = [
      result.turns && lengths.length > 0 && lengthsPanel(lengths, result.turns.mean),
      trace.length > 1 && !job.exhaustive && settlingPanel(trace),
      winsPanel(job, {
        shareOf: ({ share }) => share,
        valueOf,
        note: exact ? "Counted over every deal." : "Shares of all games, with 95% margins.",
      }),
      result.by_top_cards.length > 1 && acesPanel(job),
    ].filter(Boolean);
    if (halves.length % 2) halves[0].classList.add("whole");
    return [headline(job, exact), halves, ended && recordsPanel(path, result.records)];
  };
}

function headline({ setup, result: { turns, wars, wins, minutes, outcomes } }, exact) {
  const { cycle, turn_limit: cut } = outcomes;
  return figures(
    setup.hands && [`${playerNames(setup)[0]} wins`, percent(wins[0].share), "of all games"],
    turns && [
      cycle.count || cut.count ? "Mean, if it ends" : "Mean length",
      number(turns.mean, 1),
      exact ? "turns" : `turns ${margin(turns.ci95)}`,
    ],
    turns && ["Median length", number(turns.median), `turns, or ${duration(minutes.median * 60)} of play`],
    wars && ["Wars in a game", number(wars.mean, 1), "on average"],
    [
      "Never end",
      percent(cycle.share, 2),
      cycle.count ? `${counted(cycle.count, "game")}, proven` : "no cycle was found",
    ],
    cut.count && ["Cut off", percent(cut.share, 2), "at the limit on turns"],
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
  const { deck, hands } = setup;
  const top = deck.ranks > 13 || hands?.every(Array.isArray) ? "top card" : deck.jokers ? "joker" : "ace";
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
  const replay = async (index) => goTo(`games/${(await post(`${path}/games/${index}/replay`)).id}`);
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
