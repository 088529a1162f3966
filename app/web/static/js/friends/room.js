// A room on the table: takes the seat in the address, flips for it, and says whose flip is awaited.

import { goTo, linkRoom } from "../address.js";
import { withToken } from "../api.js";
import { byId, h } from "../dom.js";
import { explain } from "../messages.js";
import { inform, report } from "../notice.js";
import { clearTable } from "../play/table.js";
import { oneAtATime } from "../timing.js";
import { counted, listed } from "../words.js";
import { follow } from "./follow.js";
import { closeInvitations, openInvitations, seatsOf } from "./invite.js";
import { Stage } from "./stage.js";

// For this long after a flip the big button does not open the replay: that press was for another flip.
const REST_MS = 1200;
const NO_SEAT = "This link does not hold a seat in this room, so you can only watch. Ask for the link again.";

// The room on the table, the seat that this page holds in it or null, and the way to the service.
let sitting = null;
let lastFlip = -Infinity;

/** The players, deck and rules of the room on the table, if there is one. */
export function setupOfRoom() {
  const room = sitting?.stage?.room;
  if (!room) return null;
  // "Player 1" as a given name would start a record under it.
  const areNamed = room.players.some(({ seat, name }) => name !== `Player ${seat}`);
  const players = areNamed ? room.players.map(({ name }) => name) : room.players.length;
  return { players, deck: room.deck, rules: room.rules };
}

/** `rest` is the seat and its token, or empty for a watcher. */
export async function enter({ id, rest: [seat, token] }, signal) {
  const here = { id, seat: token ? Number(seat) : null, api: withToken(token), stage: null, trouble: null };
  sitting = here;
  signal.addEventListener("abort", leave);
  byId("play").classList.add("shared");
  showNoRoom({ headline: "Finding the room…" }, "calm");
  const read = (query, during) => here.api.get(`rooms/${id}`, query, during);
  try {
    const room = await read({}, signal);
    if (!room.players[here.seat - 1]) here.seat = null;
    here.stage = new Stage(room, { signal, onShown: showControls });
    linkRoom("play", location.hash.slice("#/".length));
    showControls();
    for await (const news of follow(room, read, signal)) {
      const wasInTrouble = here.trouble;
      here.trouble = news instanceof Error ? news : null;
      if (here.trouble || wasInTrouble) showControls();
      if (!here.trouble) here.stage.tell(news);
    }
  } catch (error) {
    if (signal.aborted || error.status !== 404) throw error;
    here.stage = null;
    linkRoom("play", "");
    showNoRoom({ headline: "There is no such room", detail: "It was deleted, or lay idle too long." }, "over");
  }
}

function leave() {
  sitting = null;
  byId("play").classList.remove("shared");
  closeInvitations();
  byId("robot-dialog").close();
}

function showNoRoom(words, mood) {
  clearTable(words, mood);
  byId("room-controls").hidden = true;
  for (const id of ["awaited", "about-room"]) byId(id).textContent = "";
}

function whoIsAwaited({ seat, stage: { room, names }, trouble }) {
  if (trouble) return `${trouble.isOutage ? "The connection is lost." : explain(trouble)} Trying again…`;
  if (room.status !== "active") return "The replay shows every turn, with the odds.";
  if (room.waiting_for.includes(seat)) return "Your flip.";
  const others = room.waiting_for.map((each) => names[each - 1].short);
  return `Waiting for ${others.length > 4 ? counted(others.length, "player") : listed(others)}…`;
}

function whoAmI({ seat, stage: { room, names } }) {
  if (!seat) return "You are watching";
  return `${room.players[seat - 1].robot ? "A robot plays for you," : "You are"} ${names[seat - 1].short}`;
}

function showControls() {
  if (!sitting?.stage) return;
  const { id, seat, stage } = sitting;
  const { room } = stage;
  const [isOver, isAwaited] = [room.status !== "active", room.waiting_for.includes(seat)];
  const player = room.players[seat - 1];
  const plays = Boolean(player) && !player.robot && player.out_at === null;
  const atWar = room.battles.length > 1;
  const button = byId("room-flip");
  const idle = plays ? "Waiting…" : "Watching";
  button.textContent = isOver ? "Replay" : isAwaited ? (atWar ? "Fight!" : "Flip") : idle;
  button.ariaDisabled = !isOver && !isAwaited;
  button.classList.toggle("fight", isAwaited && atWar);
  byId("room-controls").hidden = false;
  byId("hand-over").hidden = isOver || !plays;
  byId("show-links").hidden = isOver || !seatsOf(id);
  byId("awaited").textContent = whoIsAwaited(sitting);
  byId("about-room").textContent = [
    whoAmI(sitting),
    `${counted(room.turn, "turn")} played`,
    room.prepared && "the room’s maker chose the seed or the hands",
  ]
    .filter(Boolean)
    .join(" · ");
  document.title = isAwaited ? "Your flip · Warroom" : "Warroom";
  markSeats(room, seat);
}

function markSeats({ players, waiting_for }, ownSeat) {
  for (const [at, element] of [...byId("seats").children].entries()) {
    const { seat, robot } = players[at];
    const isAwaited = waiting_for.includes(seat);
    const note = [robot ? "robot" : seat === ownSeat && "you", isAwaited && "to flip"].filter(Boolean);
    const home = element.querySelector(".home");
    const tag = home.querySelector(".tag") ?? home.appendChild(h("span", { class: "tag" }));
    tag.textContent = note.join(" · ");
    element.classList.toggle("awaited", isAwaited);
  }
}

async function send(body) {
  const here = sitting;
  try {
    here.stage.tell(await here.api.post(`rooms/${here.id}/flips`, body));
  } catch (problem) {
    // The same seat on another device was quicker, and the news of it is on its way.
    if (problem.code === "not_your_flip" || here !== sitting) return;
    if (problem.status !== 401) return report(problem);
    here.seat = null;
    showControls();
    inform([NO_SEAT]);
  }
}

const flip = oneAtATime(async () => {
  const room = sitting?.stage?.room;
  if (!room?.waiting_for.includes(sitting.seat)) return;
  lastFlip = performance.now();
  sitting.stage.skipAhead();
  await send({ expected_battle: room.battle });
});

function pressBigButton() {
  const { game_id, turn } = sitting.stage.room;
  if (!game_id) flip();
  else if (performance.now() - lastFlip > REST_MS) goTo(`games/${game_id}?turn=0&seen=${turn}`);
}

byId("room-flip").addEventListener("click", pressBigButton);
byId("felt").addEventListener("click", flip);
byId("show-links").addEventListener("click", () => openInvitations(sitting.id, sitting.seat));
byId("hand-over").addEventListener("click", () => {
  byId("robot-dialog").returnValue = "";
  byId("robot-dialog").showModal();
});
byId("robot-dialog").addEventListener("close", ({ target }) => {
  if (target.returnValue === "yes" && sitting?.stage) send({ auto: true });
});
addEventListener("keydown", ({ key, target, repeat }) => {
  if (key === " " && !repeat && !target.closest("button, dialog")) flip();
});
