// The games of a run that are worth taking to the table: its records, its longest and its endless ones.

import { goTo } from "../address.js";
import { getRows, post } from "../api.js";
import { fill, h, smallButton } from "../dom.js";
import { report } from "../notice.js";
import { oneAtATime } from "../timing.js";
import { counted, duration, number } from "../words.js";
import { failure, panel } from "./parts.js";

// A search plays the games again, so one that may take longer than this waits to be asked for.
const MOST_SECONDS_UNASKED = 0.5;
const LISTED = 10;

const RECORDS = {
  longest: ["Longest game", "turn"],
  shortest: ["Shortest game", "turn"],
  most_wars: ["Most wars", "war"],
  deepest_war: ["Most ties in a row", "tie"],
  longest_cycle: ["Longest cycle", "turn"],
};

const SEARCHES = [
  {
    title: "The longest games",
    note: "Of those that end.",
    ask: "Find the ten longest",
    finds: ({ turns }) => turns,
    query: { where: "status!=cycle,status!=turn_limit", sort: "-turns", columns: "index,turns" },
    tell: ({ turns }) => counted(turns, "turn"),
  },
  {
    title: "Endless games",
    note: "The first that were dealt, and how often each repeats.",
    ask: "Find ten endless ones",
    finds: ({ outcomes }) => outcomes.cycle.count,
    query: { where: "status=cycle", columns: "index,cycle_length" },
    tell: ({ cycle_length: turns }) => (turns === 1 ? "Every turn" : `Every ${counted(turns, "turn")}`),
  },
];

/** `path` is that of a simulation, or of one variant of a comparison. */
export const replay = oneAtATime((path, index) =>
  post(`${path}/games/${index}/replay`).then(({ id }) => goTo(`games/${id}`), report),
);

export const replayButton = (path, index, title, value) =>
  h(
    "button",
    { type: "button", onclick: () => replay(path, index) },
    h("span", {}, title),
    h("b", {}, value),
    h("small", {}, "Replay it"),
  );

export function recordsPanel(path, result) {
  const { records } = result;
  const which = result.outcomes.turn_limit.count ? "Games that were cut off do not count. " : "";
  const buttons = Object.entries(RECORDS)
    .filter(([name]) => records[name]?.value)
    .map(([name, [title, unit]]) =>
      replayButton(path, records[name].index, title, counted(records[name].value, unit)),
    );
  return (
    buttons.length > 0 &&
    panel(
      { title: "Records", note: `${which}Any of them can be dealt again on the table.`, whole: true },
      h("div", { class: "records" }, buttons),
    )
  );
}

export const searchPanels = (path, job, signal) =>
  SEARCHES.filter(({ finds }) => finds(job.result)).map((search) => searchPanel(path, job, search, signal));

function searchPanel(path, job, { title, note, ask, query, tell }, signal) {
  async function load() {
    const rows = await getRows(`${path}/games`, { ...query, limit: LISTED }, signal);
    const buttons = rows.map((row) => replayButton(path, row.index, `Game ${number(row.index)}`, tell(row)));
    return h("div", { class: "records found" }, buttons);
  }
  const seconds = job.games_per_second && job.completed / job.games_per_second;
  return panel({ title, note, whole: true }, playedAgain({ ask, seconds, load, signal }));
}

/** Shows what `load` makes: at once if that takes few `seconds`, and else when the button `ask` is pressed. */
export function playedAgain({ ask, seconds, load, signal }) {
  const found = h("div", { tabindex: -1 });
  const mayTake = seconds > 2 ? `, which may take ${duration(seconds)}` : "";

  async function show() {
    // The button that was pressed is about to go.
    if (found.contains(document.activeElement)) found.focus();
    fill(found, h("p", { class: "hint", role: "status" }, "Playing the games again…"));
    try {
      fill(found, await load());
    } catch (error) {
      if (!signal.aborted) fill(found, failure(error, show));
    }
  }

  const hint = h("span", { class: "hint" }, `It plays the games again${mayTake}.`);
  if (seconds && seconds <= MOST_SECONDS_UNASKED) show();
  else fill(found, h("div", { class: "buttons" }, smallButton(ask, show), hint));
  return found;
}
