// The table's room: opens the game in the address, and ties the controls and keys to it.

import { readAccess } from "../access.js";
import { goTo, linkRoom } from "../address.js";
import { post } from "../api.js";
import { byId } from "../dom.js";
import { report } from "../notice.js";
import { loadRules } from "../rules.js";
import { describeDeal, describeSetup } from "../setups.js";
import { oneAtATime } from "../timing.js";
import { number } from "../words.js";
import { Director } from "./director.js";
import { acceptDrops } from "./drops.js";
import { setSpeed } from "./motion.js";
import { closeNewGame, dealDropped, openNewGame } from "./new-game.js";
import { clearOdds, showOdds } from "./odds.js";
import { GameRecord } from "./record.js";
import { rematchOf } from "./rematch.js";
import { clearTable } from "./table.js";
import { showUndealt } from "./undealt.js";

const REST_MS = 1200;

let director = null;
// While a guest's first game is not yet stored: stores it, and puts it on the table.
let dealAtLast = null;
let lastFlip = -Infinity;
let scrubbing = false;

export async function enter({ kind, id, query }, signal) {
  signal.addEventListener("abort", leave);
  showNoGame({ headline: "Shuffling…" }, "calm");
  scrollTo(0, 0);
  const gameId = kind === "games" && id;
  try {
    if (gameId || (await readAccess()).role !== "guest") return await sitDown(gameId, query, signal);
  } catch (error) {
    if (!signal.aborted) showFailure(error, id);
    throw error;
  }
  if (signal.aborted) return;
  showUndealt();
  for (const control of ["autoplay", "next-war", "to-end"]) byId(control).ariaDisabled = false;
  byId("turn-count").textContent = "The deal";
  byId("odds-note").textContent = "The odds come with the first flip.";
  dealAtLast = oneAtATime(() => sitDown(null, query, signal));
}

async function sitDown(id, query, signal) {
  signal.throwIfAborted();
  const record = await openGame(id);
  // Somebody who came by a room's link may read its game, but not the presets.
  const mayNameRules = (await readAccess()).role !== "links_only";
  if (mayNameRules) await loadRules();
  if (signal.aborted) return;
  dealAtLast = null;
  const { setup, index, turn } = record.game;
  const about = (mayNameRules ? describeSetup : describeDeal)(setup);
  byId("about-game").textContent = `${about} · seed ${setup.seed}${index ? ` · game ${number(index)}` : ""}`;
  const whole = (name) => (/^\d+$/.test(query.get(name)) ? Number(query.get(name)) : null);
  director = new Director(record, { seen: whole("seen") ?? 0, signal, onChange: showControls });
  await director.seek(whole("turn") ?? turn, whole("battle") || Infinity);
}

function leave() {
  director = dealAtLast = null;
  closeNewGame();
  clearOdds();
}

const openGame = async (id) => (id ? GameRecord.open(id) : new GameRecord(await post("games")));

function showNoGame(words, mood) {
  clearTable(words, mood);
  for (const id of ["about-game", "turn-count"]) byId(id).textContent = "";
  for (const id of ["autoplay", "next-war", "to-end", "back"]) byId(id).ariaDisabled = true;
  Object.assign(byId("scrub"), { max: 0, ariaValueText: null });
  byId("autoplay").ariaPressed = false;
  byId("flip").textContent = mood === "over" ? "Deal" : "Flip";
  byId("flip").classList.remove("fight");
}

function showFailure(error, id) {
  const detail = "It could not be opened. You can deal a new one.";
  showNoGame({ headline: "No game on the table", detail }, "over");
  if (error.status === 404 && byId("to-play").hash.includes(`/${id}?`)) linkRoom("play", "");
}

function showControls({ record, scene, seen, autoplaying, path }) {
  const reached = Math.max(seen, scene.number);
  const over = Boolean(scene.ending);
  for (const id of ["autoplay", "next-war", "to-end"]) byId(id).ariaDisabled = over;
  byId("back").ariaDisabled = scene.number === 0;
  byId("flip").textContent = over ? "Play again" : scene.settled ? "Flip" : "Fight!";
  byId("flip").classList.toggle("fight", !scene.settled);
  byId("autoplay").ariaPressed = autoplaying;
  // A screen reader could not keep up with autoplay.
  byId("story").ariaLive = autoplaying ? "off" : "polite";
  linkRoom("play", path);
  const where = scene.number ? `Turn ${number(scene.number)}` : "The deal";
  byId("turn-count").textContent =
    scene.number && scene.number < reached ? `${where} of ${number(reached)}` : where;
  Object.assign(byId("scrub"), { max: reached, ariaValueText: where }, !scrubbing && { value: scene.number });
  showOdds({ record, scene, seen, autoplaying });
}

const playAgain = oneAtATime(async () => {
  const setup = director ? rematchOf(director.record.game.setup) : {};
  goTo(`games/${(await post("games", setup)).id}`);
});

/** Once the game is over the big button deals again, but not just after a flip: that press was for another. */
function pressBigButton({ timeStamp }) {
  if (dealAtLast || (director && !director.scene.ending)) {
    lastFlip = timeStamp;
    ACTIONS.flip();
  } else if (timeStamp - lastFlip > REST_MS && byId("felt").dataset.mood === "over")
    playAgain().catch(report);
}

/** The game on the table, which must not play on behind the dialog. */
export function pausedGame() {
  director?.stopAutoplay();
  return director?.record.game;
}

const speed = () => Number(byId("speed").value);

/** An action that plays, and so needs the game to be stored. */
const playing = (act) => () => (dealAtLast ? dealAtLast().then(act).catch(report) : act());

const ACTIONS = {
  flip: playing(() => director?.flip()),
  back: () => director?.back(),
  autoplay: playing(() => director?.toggleAutoplay(() => (speed() > 1 ? 2 * speed() : 1))),
  "next-war": playing(() => director?.nextWar()),
  "to-end": playing(() => director?.toEnd()),
  "new-game": () => openNewGame(pausedGame()).catch(report),
};
const KEYS = {
  " ": "flip",
  arrowright: "flip",
  arrowleft: "back",
  a: "autoplay",
  w: "next-war",
  e: "to-end",
  n: "new-game",
};

for (const [id, act] of Object.entries({ ...ACTIONS, flip: pressBigButton })) {
  byId(id).addEventListener("click", (event) => {
    // After a click with the mouse, the space bar should still flip, not press that button again.
    if (event.detail) byId("flip").focus({ preventScroll: true });
    act(event);
  });
}
byId("felt").addEventListener("click", ACTIONS.flip);

addEventListener("keydown", (event) => {
  const { key, target } = event;
  const action = KEYS[key?.toLowerCase()];
  if (!action || event.ctrlKey || event.metaKey || event.altKey || byId("play").hidden) return;
  const hasOwnUse = key === " " ? "button, select" : key.startsWith("Arrow") && "input, select";
  if (document.querySelector("dialog[open]") || (hasOwnUse && target.closest(hasOwnUse))) return;
  event.preventDefault();
  if (!event.repeat || action === "flip" || action === "back") ACTIONS[action]();
});

byId("scrub").addEventListener("input", async ({ target }) => {
  const turn = target.valueAsNumber;
  scrubbing = true;
  await director?.seek(turn);
  if (turn === target.valueAsNumber) scrubbing = false;
});
byId("speed").addEventListener("change", () => setSpeed(speed()));
setSpeed(speed());
acceptDrops(
  () => !byId("play").hidden,
  (file) => dealDropped(file, pausedGame()).catch(report),
);
linkRoom("play");
