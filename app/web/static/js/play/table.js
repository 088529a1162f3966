// Shows a scene on the felt: at once, or by playing it out from the one before.

import { cardPicture } from "../api.js";
import { byId, fill, h, seatColour } from "../dom.js";
import { sleep } from "../timing.js";
import { celebrate, cryWar } from "./effects.js";
import { arrange } from "./layout.js";
import { beat } from "./motion.js";
import { clearPot } from "./pot.js";
import { Seat } from "./seat.js";
import { tell } from "./story.js";

const PICTURES_MS = 1500;

const list = byId("seats");
let seats = [];

export function seatPlayers({ names, dealt }, rules) {
  clearPot(rules);
  const cards = dealt.reduce((sum, count) => sum + count, 0);
  seats = names.map(({ label }, at) => new Seat(at + 1, label(), cards));
  fill(
    list,
    seats.map(({ element }) => element),
  );
  fit();
}

function fit() {
  if (!seats.length || !list.clientWidth) return;
  list.style.removeProperty("--least-height");
  const room = list.clientHeight;
  const grid = arrange(seats.length, list.clientWidth - 1, room);
  const sizes = {
    w: grid.card,
    pile: grid.pile,
    "seat-width": grid.seatWidth,
    "seat-height": grid.seatHeight,
    "lane-width": grid.lane,
    "home-width": grid.home,
    "least-height": grid.height > room ? grid.height : 0,
  };
  for (const [name, pixels] of Object.entries(sizes)) list.style.setProperty(`--${name}`, `${pixels}px`);
  list.dataset.shape = grid.shape;
  list.classList.toggle("cramped", grid.seatWidth < (grid.shape === "flat" ? 150 : 115));
  for (const seat of seats) {
    seat.laneWidth = grid.lane / grid.card;
    seat.lay();
  }
}

// A frame later, since fitting may change the very size that is observed.
new ResizeObserver(() => requestAnimationFrame(fit)).observe(list);
addEventListener("resize", fit);

export function say({ headline, detail = "", note = "" }) {
  byId("headline").textContent = headline;
  byId("detail").textContent = detail;
  byId("caption-note").textContent = note;
}

/** A table with nobody at it, and only these words. */
export function clearTable(words, mood) {
  seatPlayers({ names: [], dealt: [] });
  byId("felt").dataset.mood = mood;
  say(words);
}

function showOutcome(scene) {
  const anyLeads = scene.seats.some(({ leads }) => leads);
  for (const state of scene.seats) {
    const { seat, leads } = state;
    seats[seat - 1].showCount(state);
    seats[seat - 1].showTallies(state, scene.rules.wars_to_win);
    seats[seat - 1].mark({ leads, beaten: anyLeads && !leads, champion: scene.ending?.winner === seat });
  }
  const atWar = scene.settled ? scene.turn?.wars : !scene.isCalm;
  byId("felt").dataset.mood = scene.ending ? "over" : atWar ? "war" : "calm";
  say(scene.words ?? tell(scene));
}

export function show(scene) {
  for (const state of scene.seats) {
    seats[state.seat - 1].clear();
    seats[state.seat - 1].lay(state);
  }
  showOutcome(scene);
}

/** So that no card turns over blank. The game does not wait long for a picture, though. */
function loadFaces(scene) {
  const faces = scene.seats.map(({ shows }) => shows && h("img", { src: cardPicture(shows) }).decode());
  return Promise.race([Promise.allSettled(faces), sleep(PICTURES_MS)]);
}

function clearAway({ winner, tie }) {
  for (const seat of seats) {
    if (tie === "discarded") seat.throwAway();
    else seat.clear(tie === "returned" ? seat : seats[winner - 1]);
  }
}

export async function playOut(before, scene, signal) {
  signal.throwIfAborted();
  const faces = loadFaces(scene);
  const opening = scene.battles === 1;
  // In a room, an opening lands a card at a time.
  const isNewTurn = scene.number > before.number;
  if (isNewTurn && before.turn) {
    byId("felt").dataset.mood = "calm";
    clearAway(before.turn);
    await beat(before.turn.wars ? 620 : 340);
  }
  await faces;
  signal.throwIfAborted();
  const burnt = Math.max(...scene.turn.battles[scene.battles - 1].map(({ down }) => down.length));
  const timing = opening
    ? { burnMs: 0, suspenseMs: 110 }
    : { burnMs: Math.min(burnt, 4) * 270, suspenseMs: 450 + 150 * Math.min(scene.battles, 5) };
  await Promise.all(
    scene.seats.map((state, at) => {
      const laidBefore = isNewTurn ? 0 : before.seats[at].cards.length;
      seats[at].mark({ beaten: !opening && !before.seats[at].leads });
      const count = before.seats[at].count - state.cards.length + laidBefore;
      seats[at].showCount({ ...before.seats[at], count });
      return seats[at].deal(state, timing);
    }),
  );
  signal.throwIfAborted();
  showOutcome(scene);
}

export async function flourish(scene) {
  if (scene.ending?.winner) celebrate(seatColour(scene.ending.winner));
  if (!scene.settled) await cryWar(scene.battles);
}
