// Each player's chance to win, as a line over the turns seen so far.

import { get } from "../api.js";
import { byId, fill, h, seatColour } from "../dom.js";
import { explain } from "../messages.js";
import { plot } from "../plot.js";
import { oneAtATime, sleep } from "../timing.js";
import { counted, number, percent } from "../words.js";

const REST_MS = { byHand: 150, autoplay: 1000, outage: 2000 };
const MOST_IN_LEGEND = 8;
const NO_WINNER = {
  cycle: ["Never ends", "#ffffff"],
  draw: ["Draw", "#8f9bb8"],
  unfinished: ["Undecided", "#5c7a6c"],
};

let view = null;
// What has come for one game and one choice of what the odds know.
let known = null;

export function showOdds({ record, scene, seen, autoplaying }) {
  const know = byId("know").hidden ? "cards" : byId("know").value;
  if (known?.record !== record || known.know !== know)
    known = { record, know, line: [], lineTo: null, points: new Map(), error: null };
  // The odds after a war that is still being fought would give its end away.
  view = { record, scene, seen, autoplaying, turn: scene.lastSettled };
  draw();
  load();
}

export function clearOdds() {
  view = known = null;
  for (const id of ["odds", "odds-now", "odds-note"]) fill(byId(id));
}

/** One request at a time, and a rest after each: the odds must never crowd out the play. */
const load = oneAtATime(async () => {
  while (view && (known.lineTo !== view.seen || !known.points.has(view.turn))) {
    const [into, asked] = [known, view];
    into.error = null;
    await loadNext(into, asked).catch((error) => (into.error = error));
    if (!view) return;
    draw();
    if (into.error && !into.error.isOutage && view === asked) return;
    await sleep(REST_MS[into.error ? "outage" : view.autoplaying ? "autoplay" : "byHand"]);
  }
});

/** The line has a point only every so many turns, and one in between is asked for by itself. */
async function loadNext(into, { record, seen, turn }) {
  const { know, points } = into;
  if (into.lineTo === seen) return points.set(turn, await get(`${record.path}/odds`, { know, turn }));
  const history = await get(`${record.path}/odds/history`, { know, turn: seen });
  Object.assign(into, { line: history.points, lineTo: seen, assumes: history.assumes });
  for (const point of into.line) if (!points.has(point.turn)) points.set(point.turn, point);
}

function seriesOf(points) {
  const seats = view.scene.seats.map(({ seat, out }) => ({
    label: view.record.names[seat - 1].label,
    out,
    colour: seatColour(seat),
    of: ({ wins }) => wins[seat - 1],
  }));
  const others = Object.entries(NO_WINNER)
    .map(([outcome, [name, colour]]) => ({
      label: () => name,
      colour,
      of: ({ outcomes }) => outcomes[outcome] ?? { probability: 0 },
    }))
    .filter(({ of }) => points.some((point) => of(point).probability >= 0.005));
  return [...seats, ...others];
}

function draw() {
  const earlier = known.line.findLast(({ turn }) => turn <= view.turn);
  // Autoplay outruns the odds, so it shows the latest, and the note names their turn.
  const now = known.points.get(view.turn) ?? (view.autoplaying ? earlier : undefined);
  const points = [...known.line, now].filter(Boolean).sort((one, other) => one.turn - other.turn);
  const series = seriesOf(points);
  const layers = series.flatMap(({ colour, of }) =>
    [
      points.length && { colour, line: points.map((point) => [point.turn, of(point).probability]) },
      now && { colour, dot: [now.turn, of(now).probability] },
    ].filter(Boolean),
  );
  fill(
    byId("odds"),
    plot({
      label: `Each player’s chance to win, from the deal to turn ${number(view.seen)}`,
      x: { range: [0, Math.max(view.seen, view.scene.number, 1)], ticks: [] },
      y: { range: [0, 1], ticks: [0, 0.5, 1], format: (share) => percent(share, 0) },
      layers: [{ mark: view.turn }, ...layers],
    }),
  );
  const standing = ({ of }) => (now || earlier ? of(now ?? earlier).probability : 0);
  const best = series
    .filter(({ out }) => !out)
    .sort((one, other) => standing(other) - standing(one))
    .slice(0, MOST_IN_LEGEND);
  fill(
    byId("odds-now"),
    series
      .filter((each) => best.includes(each))
      .map(({ label, colour, of }) =>
        h("li", { "--colour": colour }, label(), h("b", {}, now ? chance(of(now)) : "…")),
      ),
  );
  const note = now ? [basis(now), known.assumes].filter(Boolean).join(". ") : "Working out the odds…";
  byId("odds-note").textContent = known.error ? explain(known.error) : note;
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
