// The table's page: opens the game in the address, and ties the controls and keys to it.

import { readAccess } from "../access.js";
import { goTo, linkPage } from "../address.js";
import { post } from "../api.js";
import { byId } from "../dom.js";
import { followRematch, roomOfGame } from "../friends/recent-rooms.js";
import { report } from "../notice.js";
import { loadRules } from "../rules.js";
import { allHandsGiven, describeDeal, describeSetup } from "../setups.js";
import { oneAtATime } from "../timing.js";
import { deckSize, number } from "../words.js";
import { Director } from "./director.js";
import { setSpeed } from "./motion.js";
import { closeNewGame } from "./new-game.js";
import { clearOdds, showOdds } from "./odds.js";
import { hasChooser, openPot, turnPotUp } from "./pot.js";
import { GameRecord } from "./record.js";
import { redealOf } from "./redeal.js";
import { clearTable } from "./table.js";
import { showUndealt } from "./undealt.js";

let director = null;
// While a guest's first game is not yet stored: stores it, and puts it on the table.
let dealAtLast = null;
// False for somebody who came by a room's link, and may read its game but not even the presets.
let mayDeal = true;
let scrubbing = false;

export async function enter({ kind, id, query }, signal) {
  signal.addEventListener("abort", leave);
  showNoGame({ headline: "Shuffling…" }, "calm");
  scrollTo(0, 0);
  if (kind && !(kind === "games" && id))
    return showNoGame(
      { headline: "There is no such page", detail: "The link may have been cut short." },
      "over",
    );
  try {
    const { role } = await readAccess();
    if (signal.aborted) return;
    mayDeal = role !== "links_only";
    if (id || role === "full") return await sitDown(id, query, signal);
    if (!mayDeal)
      return showNoGame(
        { headline: "This table is private", detail: "It takes a room’s link, or the key." },
        "over",
      );
  } catch (error) {
    if (!signal.aborted) showFailure(error, id);
    throw error;
  }
  showUndealt();
  for (const control of ["autoplay", "next-war", "to-end"]) byId(control).ariaDisabled = false;
  byId("turn-count").textContent = "The deal";
  byId("odds-note").textContent = "The odds come with the first flip.";
  dealAtLast = oneAtATime(() => sitDown(null, query, signal));
}

async function sitDown(id, query, signal) {
  signal.throwIfAborted();
  const record = await openGame(id);
  record.mayPlay = record.game.by_guest || (await readAccess()).role === "full";
  if (mayDeal) await loadRules();
  if (signal.aborted) return;
  dealAtLast = null;
  followRematch(record.game.id, signal).catch(report);
  const whole = (name) => (/^\d+$/.test(query.get(name)) ? Number(query.get(name)) : null);
  director = new Director(record, { seen: whole("seen") ?? 0, signal, onChange: showControls });
  await director.seek(whole("turn") ?? record.game.turn, whole("battle") || Infinity);
}

/** Whoever still has orders to choose is shown neither the order of the hands nor the seed that gives it. */
const keepsSecrets = ({ status, setup }) => status === "active" && hasChooser(setup.rules);

function describeGame({ game, dealt }) {
  const { setup, index } = game;
  const leftOut = allHandsGiven(setup)
    ? 0
    : dealt.reduce((left, count) => left - count, deckSize(setup.deck));
  const about =
    (mayDeal ? describeSetup : describeDeal)(setup) + (leftOut ? `, ${number(leftOut)} left out` : "");
  if (keepsSecrets(game)) return about;
  return `${about} · seed ${setup.seed}${index ? ` · game ${number(index)}` : ""}`;
}

/** What follows a game is never on the button that flips, so that steady tapping stops at the result. */
function offerNext(label) {
  byId("play-again").hidden = !label;
  byId("play-again").textContent = label || "";
  byId("autoplay").hidden = byId("speed").hidden = Boolean(label);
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
  Object.assign(byId("flip"), { textContent: "Flip", ariaDisabled: mood === "over" });
  offerNext(mood === "over" && mayDeal && "Deal");
  byId("flip").classList.remove("fight");
}

function showFailure(error, id) {
  const detail = `It could not be opened.${mayDeal ? " You can deal a new one." : ""}`;
  showNoGame({ headline: "No game on the table", detail }, "over");
  if (error.status === 404 && byId("to-play").hash.includes(`/${id}?`)) linkPage("play", "");
}

function showControls({ record, scene, seen, autoplaying, path, isAtEnd }) {
  const reached = Math.max(seen, scene.number);
  const over = Boolean(scene.ending);
  for (const id of ["flip", "autoplay", "next-war", "to-end"]) byId(id).ariaDisabled = isAtEnd;
  const again = over ? "Play again" : "Deal your own";
  offerNext(isAtEnd && (roomOfGame(record.game.id) ? "Back to the room" : mayDeal && again));
  byId("back").ariaDisabled = scene.number === 0;
  const [idle, next] = [over ? "Game over" : "Owner’s game", scene.settled ? "Flip" : "Fight!"];
  byId("flip").textContent = isAtEnd ? idle : next;
  if (isAtEnd && !over) byId("caption-note").textContent = "Only the service’s owner may play this game on.";
  byId("flip").classList.toggle("fight", !scene.settled);
  byId("autoplay").ariaPressed = autoplaying;
  // A screen reader could not keep up with autoplay.
  byId("story").ariaLive = autoplaying ? "off" : "polite";
  linkPage("play", path);
  const where = scene.number ? `Turn ${number(scene.number)}` : "The deal";
  byId("turn-count").textContent =
    scene.number && scene.number < reached ? `${where} of ${number(reached)}` : where;
  Object.assign(byId("scrub"), { max: reached, ariaValueText: where }, !scrubbing && { value: scene.number });
  byId("about-game").textContent = describeGame(record);
  byId("know").hidden = keepsSecrets(record.game);
  showOdds({ record, scene, seen, autoplaying });
  showPot(record, scene);
}

function showPot({ game, names, potKey, mayPlay }, { turn, number, settled, rules }) {
  if (game.choosing && mayPlay && settled && number === game.turn)
    openPot(potKey, game.choosing.cards, `${names[game.choosing.seat - 1].short}’s`);
  else turnPotUp(rules, settled && turn?.winner ? turn.battles : []);
}

const playAgain = oneAtATime(async () => {
  const room = director && roomOfGame(director.record.game.id);
  if (room) return goTo(room.path);
  const setup = director ? redealOf(director.record.game.setup) : {};
  goTo(`games/${(await post("games", setup)).id}`);
});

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
  "play-again": () => playAgain().catch(report),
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

for (const [id, act] of Object.entries(ACTIONS)) {
  byId(id).addEventListener("click", (event) => {
    // After a click with the mouse, the space bar should still flip, not press that button again.
    if (event.detail || id === "play-again") byId("flip").focus({ preventScroll: true });
    act();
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
  if (event.repeat && action !== "flip" && action !== "back") return;
  if (!byId(action).hidden) byId(action).click();
});

byId("scrub").addEventListener("input", async ({ target }) => {
  const turn = target.valueAsNumber;
  scrubbing = true;
  await director?.seek(turn);
  if (turn === target.valueAsNumber) scrubbing = false;
});
byId("speed").addEventListener("change", () => setSpeed(speed()));
setSpeed(speed());
linkPage("play");
