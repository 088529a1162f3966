// The table's room: opens the game in the address, and ties the controls and keys to it.

import { goTo } from "../address.js";
import { post } from "../api.js";
import { byId } from "../dom.js";
import { report } from "../notice.js";
import { describeSetup, loadPresets } from "../rules.js";
import { number } from "../words.js";
import { Director } from "./director.js";
import { setSpeed } from "./motion.js";
import { acceptDrops, openNewGame } from "./new-game.js";
import { showOdds } from "./odds.js";
import { GameRecord } from "./record.js";
import { say } from "./table.js";

const REST_MS = 1200;

let director = null;
let lastPress = -Infinity;
let scrubbing = false;

export async function enter({ kind, id, query }, signal) {
  director = null;
  const [record] = await Promise.all([openGame(kind === "games" && id), loadPresets()]).catch((error) => {
    if (!signal.aborted) showNoGame();
    throw error;
  });
  if (signal.aborted) return;
  const { setup, index, turn } = record.game;
  byId("about-game").textContent =
    `${describeSetup(setup)} · seed ${setup.seed}${index ? ` · game ${number(index)}` : ""}`;
  director = new Director(record, { signal, onChange: showControls });
  signal.addEventListener("abort", () => (director = null));
  const whole = (name) => (/^\d+$/.test(query.get(name)) ? Number(query.get(name)) : null);
  await director.seek(whole("turn") ?? turn, whole("battle") || Infinity);
}

const openGame = async (id) => (id ? GameRecord.open(id) : new GameRecord(await post("games")));

function showNoGame() {
  say({ headline: "No game on the table", detail: "It could not be opened. You can deal a new one." });
  byId("seats").replaceChildren();
  byId("felt").dataset.mood = "over";
  byId("flip").textContent = "Deal";
  for (const id of ["autoplay", "next-war", "to-end", "back"]) byId(id).ariaDisabled = true;
}

function showControls({ record, scene, reached, autoplaying, path }) {
  const over = Boolean(scene.ending);
  for (const id of ["autoplay", "next-war", "to-end"]) byId(id).ariaDisabled = over;
  byId("back").ariaDisabled = scene.number === 0;
  byId("flip").textContent = over ? "Play again" : scene.settled ? "Flip" : "Fight!";
  byId("flip").classList.toggle("fight", !scene.settled);
  byId("autoplay").ariaPressed = autoplaying;
  // A screen reader could not keep up with autoplay.
  byId("story").ariaLive = autoplaying ? "off" : "polite";
  byId("to-play").href = `#/${path}`;
  const where = scene.number ? `Turn ${number(scene.number)}` : "The deal";
  byId("turn-count").textContent =
    scene.number && scene.number < reached ? `${where} of ${number(reached)}` : where;
  Object.assign(byId("scrub"), { max: reached, ariaValueText: where }, !scrubbing && { value: scene.number });
  showOdds({ record, scene, reached });
}

/** The same players and rules with a new shuffle. */
async function playAgain() {
  const { seed, ...setup } = director?.record.game.setup ?? {};
  goTo(`games/${(await post("games", setup)).id}`);
}

/** Once the game is over the big button deals again, but not for somebody who is still hammering it. */
function pressBigButton({ timeStamp }) {
  const rested = timeStamp - lastPress > REST_MS;
  lastPress = timeStamp;
  if (director && !director.scene.ending) director.flip();
  else if (rested && byId("felt").dataset.mood === "over") playAgain().catch(report);
}

const speed = () => Number(byId("speed").value);

const ACTIONS = {
  flip: () => director?.flip(),
  back: () => director?.back(),
  autoplay: () => director?.toggleAutoplay(() => (speed() > 1 ? 2 * speed() : 1)),
  "next-war": () => director?.nextWar(),
  "to-end": () => director?.toEnd(),
  "new-game": () => openNewGame(director?.record.game.setup).catch(report),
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
  const hasOwnUse = key === " " ? "button, select" : key.startsWith("Arrow") ? "input, select" : "select";
  if (document.querySelector("dialog[open]") || target.closest(hasOwnUse)) return;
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
acceptDrops(() => !byId("play").hidden);
