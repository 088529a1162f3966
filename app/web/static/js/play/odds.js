// Each player's chance to win, as a line over the turns seen so far.

import { get } from "../api.js";
import { byId, fill, h, seatColour } from "../dom.js";
import { plot } from "../plot.js";
import { counted, number, percent } from "../words.js";

const LEAST_MS_APART = 1000;
const MOST_IN_LEGEND = 8;
const NO_WINNER = {
  cycle: ["Never ends", "#ffffff"],
  draw: ["Draw", "#8f9bb8"],
  unfinished: ["Undecided", "#5c7a6c"],
};

let view = null;
let loaded = null;
let loading = false;

const wanted = () => view && { record: view.record, turn: view.known, know: byId("know").value };
const sameLine = (one, other) => one?.record === other.record && one.know === other.know;

export function showOdds({ record, scene, reached }) {
  // The odds after a war that is still being fought would give its end away.
  const turn = scene.settled ? scene.number : scene.number - 1;
  view = { record, scene, reached, turn, known: scene.number === reached ? turn : reached };
  draw();
  load();
}

/** One request at a time, and a rest after each: the odds must never crowd out the play. */
async function load() {
  const { record, ...query } = wanted();
  if (loading || (sameLine(loaded, wanted()) && loaded.turn === query.turn)) return;
  loading = true;
  const answer = await get(`${record.path}/odds/history`, query).catch((error) => ({ points: [], error }));
  loaded = { record, ...query, ...answer };
  draw();
  setTimeout(() => {
    loading = false;
    load();
  }, LEAST_MS_APART);
}

function seriesOf(points) {
  const seats = view.scene.seats.map(({ seat, name, out }) => ({
    name,
    out,
    colour: seatColour(seat),
    of: ({ wins }) => wins[seat - 1],
  }));
  const others = Object.entries(NO_WINNER)
    .map(([outcome, [name, colour]]) => ({
      name,
      colour,
      of: ({ outcomes }) => outcomes[outcome] ?? { probability: 0 },
    }))
    .filter(({ of }) => points.some((point) => of(point).probability >= 0.005));
  return [...seats, ...others];
}

function draw() {
  const { points = [], error } = sameLine(loaded, wanted()) ? loaded : {};
  const now = points.findLast(({ turn }) => turn <= view.turn);
  const series = now ? seriesOf(points) : [];
  const layers = series.flatMap(({ colour, of }) => [
    { colour, line: points.map((point) => [point.turn, of(point).probability]) },
    { colour, dot: [now.turn, of(now).probability] },
  ]);
  fill(
    byId("odds"),
    plot({
      label: `Each player’s chance to win, from the deal to turn ${number(view.known)}`,
      x: { range: [0, Math.max(view.reached, 1)], ticks: [] },
      y: { range: [0, 1], ticks: [0, 0.5, 1], format: (share) => percent(share, 0) },
      layers: [{ mark: view.turn }, ...layers],
    }),
  );
  const best = series
    .filter(({ out }) => !out)
    .sort((one, other) => other.of(now).probability - one.of(now).probability)
    .slice(0, MOST_IN_LEGEND);
  fill(
    byId("odds-now"),
    series
      .filter((each) => best.includes(each))
      .map(({ name, colour, of }) =>
        h("li", { "--colour": colour }, h("span", {}, name), h("b", {}, chance(of(now)))),
      ),
  );
  byId("odds-note").textContent = error?.message ?? (now ? basis(now) : "Working out the odds…");
}

/** A sample in which something never happened, or always did, gives only a bound. */
function chance({ probability, ci95 }) {
  if (ci95 && probability === 0) return `<${Math.ceil(ci95[1] * 100)}%`;
  if (ci95 && probability === 1) return `>${Math.floor(ci95[0] * 100)}%`;
  return percent(probability, 0);
}

function basis({ turn, exact, samples }) {
  const when = turn ? `after turn ${number(turn)}` : "at the deal";
  return exact ? `Exact odds ${when}` : `Odds ${when}, from ${counted(samples, "sample game")}`;
}

byId("know").addEventListener("change", () => view && showOdds(view));
