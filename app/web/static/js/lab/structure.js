// What happens within a simulation's games: the chances on the way, when they are decided, captures and cycles.

import { get } from "../api.js";
import { h, seatColour } from "../dom.js";
import { bars, plot, ticks } from "../plot.js";
import { counted, number, percent, playerNames } from "../words.js";
import { panel, shareUnended } from "./parts.js";
import { playedAgain, replayButton } from "./replays.js";
import { topCardName } from "./worth.js";

// Following a game turn by turn takes about so many times as long as simulating it.
const SLOWER = 8;
const WIDEST_INTERVAL = 0.2;
const MOST_RANKS = 16;
const MOST_CYCLES = 6;
const SHARES = { range: [0, 1], ticks: [0, 0.25, 0.5, 0.75, 1], format: (share) => percent(share, 0) };

export function structurePanel(path, job, signal) {
  const games = Math.min(job.completed, job.exhaustive ? 1_000_000 : 10_000);
  async function load() {
    const structure = await get(`${path}/structure`, { limit: games }, signal);
    const parts = [chancesPanel, decidedPanel, capturesPanel, cyclesPanel];
    const shown = parts.map((part) => part(structure, job, path));
    return h("div", { class: "results structure" }, shown);
  }
  const first = `the first ${counted(games, "game")}${job.exhaustive ? ", which are no random sample" : ""}`;
  const note = `From ${games < job.games ? first : "every game"}, followed turn by turn.`;
  const seconds = job.games_per_second && (SLOWER * games) / job.games_per_second;
  return panel(
    { title: "Inside the games", note, whole: true },
    playedAgain({ ask: "Show their structure", seconds, load, signal }),
  );
}

function chancesPanel({ by_cards_held: rows, top_cards_per_row: band }, { setup, result }) {
  const cells = rows.flatMap(({ cards, by_top_cards: cells }) => cells.map((cell) => ({ cards, ...cell })));
  const sure = cells.filter(({ ci95 }) => !ci95 || ci95[1] - ci95[0] <= WIDEST_INTERVAL);
  const top = topCardName(setup);
  const lines = [...new Set(sure.map(({ held }) => held))]
    .sort((a, b) => a - b)
    .map((held, at) => ({
      colour: seatColour(at + 1),
      name: band > 1 ? `${held}–${held + band - 1} ${top}s` : counted(held, top),
      line: sure.filter((cell) => cell.held === held).map(({ cards, seat_1_wins: share }) => [cards, share]),
    }));
  const across = [0, rows.at(-1).cards + 1];
  const note = [
    `How often ${playerNames(setup)[0]} goes on to win, by the cards and ${top}s held.`,
    shareUnended(result) > 0 && " A game that did not end counts as not won.",
    sure.length < cells.length && " Points that rest on too few games are left out.",
  ];
  const tell = ({ name, line }) => `with ${name}, ${percent(line[0][1], 0)} to ${percent(line.at(-1)[1], 0)}`;
  return panel(
    { title: "Chances in mid-game", note },
    lines.length > 0 && [
      plot({
        label: `The chance to win, from few cards to many: ${lines.map(tell).join("; ")}.`,
        x: { range: across, ticks: ticks(across, 6, 1) },
        y: SHARES,
        layers: lines.map(({ colour, line }) =>
          line.length > 1 ? { colour, line } : { colour, dot: line[0] },
        ),
      }),
      h(
        "ul",
        { class: "legend" },
        lines.map(({ name, colour }) => h("li", { "--colour": colour }, name)),
      ),
    ],
  );
}

function decidedPanel({ decided }) {
  if (!decided) return null;
  const shares = decided.by_share.map((count) => count / decided.games);
  const columns = shares.map((share, at) => [
    (at + 0.08) / shares.length,
    (at + 0.92) / shares.length,
    share,
  ]);
  const up = [0, Math.max(...shares) * 1.12];
  const half = `Half are decided by turn ${number(decided.turns["0.5"])}.`;
  return panel(
    {
      title: "When games are decided",
      note: `Games by how far they had gone when the winner took the lead in cards for good. ${half}`,
    },
    plot({
      label: `When games are decided. The median is ${percent(decided.share["0.5"], 0)} of the way through.`,
      x: SHARES,
      y: { range: up, ticks: ticks(up, 5, 0.01), format: SHARES.format },
      layers: [
        { columns, colour: seatColour(1) },
        { mark: decided.share["0.5"], label: "median" },
      ],
    }),
  );
}

function capturesPanel({ by_rank: ranks }) {
  const most = Math.max(...ranks.map(({ captures }) => captures)) || 1;
  // Evenly spaced ranks, always with the highest.
  const step = Math.ceil(ranks.length / MOST_RANKS);
  const rows = ranks
    .filter((_, at) => (ranks.length - 1 - at) % step === 0)
    .map(({ rank, captures }) => ({
      label: rank,
      share: captures / most,
      colour: seatColour(2),
      value: number(captures, 1),
    }));
  const note = `How often one card of ${step > 1 ? "these ranks" : "each rank"} is captured in a game.`;
  return panel({ title: "Which cards change hands", note }, bars(rows));
}

function cyclesPanel({ cycles, distinct_cycles: distinct }, _, path) {
  const buttons = cycles
    .slice(0, MOST_CYCLES)
    .map(({ length, count, index }) =>
      replayButton(path, index, counted(count, "game"), counted(length, "turn")),
    );
  const many = distinct === null ? "more cycles than were counted" : counted(distinct, "distinct cycle");
  const note = `The endless games fall into ${many}.${cycles.length > MOST_CYCLES ? " These are the commonest." : ""}`;
  return (
    buttons.length > 0 && panel({ title: "Cycles", note }, h("div", { class: "records found" }, buttons))
  );
}
