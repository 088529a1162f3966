// A room's page: takes the seat that the link holds, flips for it, and goes on to the rematch.

import { goTo, keepAddress, linkPage, moveTo } from "../address.js";
import { getAsSeat, postPromptly } from "../api.js";
import { byId } from "../dom.js";
import { clearNotice, inform, report } from "../notice.js";
import { closeNewGame } from "../play/new-game.js";
import { takePot } from "../play/pot.js";
import { clearTable } from "../play/table.js";
import { pause } from "../visibility.js";
import { closeInvitations, openInvitations } from "./invite.js";
import { carryOver, forgetRoom, keepRoom, roomPath } from "./recent-rooms.js";
import { clearStatus, describeTrouble, mayFlip, potKey, roomLabel, showStatus } from "./room-status.js";
import { Stage } from "./stage.js";
import { mayPass, RETRY_MS, subscribe } from "./subscription.js";

// A second press within this time is taken for the same one. A later one sends the flip again, which is safe.
const RESEND_MS = 1500;
// A result stays for at least this long, however soon another player asks for the rematch.
const RESULT_MS = 3000;
const NO_SEAT = "This link does not hold a seat in this room, so you can only watch. Ask for the link again.";
const NO_ROOM = { headline: "There is no such room", detail: "It was deleted, or the link was cut short." };

// The room on the table: its `id` and `stage`, the `seat` and `token` held in it, and any `trouble` in reading it.
let sitting = null;

/** What the form for a new game needs to know of the room on the table, if there is one. */
export function roomOnTable() {
  if (!sitting?.stage) return null;
  const { id, players, deck, rules, status } = sitting.stage.room;
  // "Player 1" as a given name would start a record under it.
  const areNamed = players.some(({ seat, name }) => name !== `Player ${seat}`);
  const setup = { players: areNamed ? players.map(({ name }) => name) : players.length, deck, rules };
  const advice =
    status === "active" ? "Its game is still going." : "To play them again, press Play again there.";
  return {
    id,
    setup,
    warning: sitting.seat && `This takes you out of your room, and nobody comes along. ${advice}`,
  };
}

/** `rest` is the seat and its token, or empty for a watcher. */
export async function enter({ id, rest }, signal) {
  const here = { id, seat: null, token: rest[1], stage: null, trouble: null, endedAt: -Infinity };
  sitting = here;
  signal.addEventListener("abort", leave);
  byId("play").classList.add("shared");
  showNoRoom({ headline: "Finding the room…" }, "calm");
  try {
    await takeSeat(here, rest.length > 0, signal);
    const rematchId = await watch(here, signal);
    await pause(here.endedAt + RESULT_MS - performance.now(), signal);
    signal.throwIfAborted();
    carryOver(id, rematchId);
    moveTo(roomPath(rematchId, here));
  } catch (error) {
    if (signal.aborted || error.status !== 404) throw error;
    here.stage = null;
    forgetRoom(id);
    linkPage("play", "");
    showNoRoom(NO_ROOM, "over");
  }
}

/** The service says whose token it is. The seat's number in a link is only for the eye. */
async function takeSeat(here, claimsSeat, signal) {
  while (here.token && !here.seat) {
    try {
      here.seat = (await getAsSeat(`rooms/${here.id}/seat`, here.token, {}, signal)).seat;
    } catch (error) {
      if (error.status === 401) here.token = null;
      else if (!mayPass(error)) throw error;
      else {
        byId("awaited").textContent = describeTrouble(error);
        await pause(RETRY_MS, signal);
      }
    }
  }
  if (claimsSeat && !here.seat) inform([NO_SEAT]);
}

/** Keeps the table in step with the room, and gives the id of its rematch. */
async function watch(here, signal) {
  for await (const update of subscribe(here.id, here.token, signal)) {
    const wasInTrouble = here.trouble;
    here.trouble = update instanceof Error ? update : null;
    if (here.stage) {
      if (here.trouble || wasInTrouble) showStatus(here);
      if (!here.trouble) showVersion(here, update);
    } else if (here.trouble) byId("awaited").textContent = describeTrouble(update);
    else if (!update.rematch_id) openStage(here, update, signal);
    if (update.rematch_id) return update.rematch_id;
  }
}

function openStage(here, room, signal) {
  const path = roomPath(here.id, here);
  here.stage = new Stage(room, { signal, onShown: () => showStatus(here) });
  keepRoom({ id: here.id, path, token: here.token, label: roomLabel(here), gameId: room.game_id });
  if (here.seat) keepAddress(path);
  linkPage("play", path);
  showStatus(here);
}

function showVersion(here, room) {
  if (room.game_id && !here.stage.room.game_id) {
    here.endedAt = performance.now();
    keepRoom({ id: here.id, path: roomPath(here.id, here), gameId: room.game_id });
  }
  here.stage.update(room);
}

function leave() {
  sitting = null;
  byId("play").classList.remove("shared");
  closeInvitations();
  closeNewGame();
  byId("robot-dialog").close();
}

function showNoRoom(words, mood) {
  clearTable(words, mood);
  clearStatus();
}

/** Posts to one of the room's routes, for the seat. Gives nothing if that fails. */
async function send(route, body) {
  const here = sitting;
  const battle = here.stage.room.battle;
  try {
    const reply = await postPromptly(`rooms/${here.id}/${route}`, body, here.token);
    if (here === sitting) clearNotice();
    return here === sitting ? reply : null;
  } catch (problem) {
    // The flip has been made after all: by an earlier press, or from another device.
    if (problem.code === "not_your_flip" || here !== sitting || here.stage?.room.battle !== battle)
      return null;
    if (problem.status !== 401) return report(problem);
    here.seat = null;
    showStatus(here);
    inform([NO_SEAT]);
  }
}

async function sendFlip(body) {
  const room = await send("flips", body);
  if (room) showVersion(sitting, room);
  else if (sitting?.stage) showStatus(sitting); // which lays an open pot out again
}

function flip() {
  const room = sitting?.stage?.room;
  if (!room || !mayFlip(room, sitting.seat)) return;
  const { battle, at } = sitting.lastFlip ?? {};
  if (battle === room.battle && performance.now() - at < RESEND_MS) return;
  sitting.lastFlip = { battle: room.battle, at: performance.now() };
  sitting.stage.skipAhead();
  const order = room.choosing?.seat === sitting.seat ? takePot(potKey(room), room.choosing.cards) : null;
  sendFlip({ expected_battle: room.battle, order });
}

byId("room-flip").addEventListener("click", flip);
byId("felt").addEventListener("click", flip);
byId("rematch").addEventListener("click", () => {
  // Whoever asks has seen the result. The subscription brings the rematch, as it does for the others.
  sitting.endedAt = -Infinity;
  send("rematch");
});
byId("replay").addEventListener("click", () => {
  const { game_id, turn } = sitting.stage.room;
  goTo(`games/${game_id}?turn=0&seen=${turn}`);
});
byId("show-links").addEventListener("click", () => openInvitations(sitting.id, sitting.seat));
byId("hand-over").addEventListener("click", () => {
  byId("robot-dialog").returnValue = "";
  byId("robot-dialog").showModal();
});
byId("robot-dialog").addEventListener("close", ({ target }) => {
  if (target.returnValue === "yes" && sitting?.stage) sendFlip({ auto: true });
});
addEventListener("keydown", ({ key, target, repeat }) => {
  if (key === " " && !repeat && !target.closest("button, dialog")) flip();
});
