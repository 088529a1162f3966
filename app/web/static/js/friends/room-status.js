// Shows where a room stands: whose flip is awaited, the score, the house rules, and the buttons that apply.

import { byId, fill, h } from "../dom.js";
import { explain } from "../messages.js";
import { openPot, turnPotUp } from "../play/pot.js";
import { counted, listed, number } from "../words.js";
import { seatsOf } from "./recent-rooms.js";

const MOST_NAMED = 4;

const someOf = (names) =>
  listed(names.length > MOST_NAMED ? [...names.slice(0, 2), `${names.length - 2} more`] : names);

/** Such as "Ann and Bob, as Bob". */
export function roomLabel({ seat, stage: { names } }) {
  return `${someOf(names.map(({ short }) => short))}, ${seat ? `as ${names[seat - 1].short}` : "watching"}`;
}

export const describeTrouble = (problem) =>
  `${problem.isOutage ? "The connection is lost." : explain(problem)} Trying again…`;

/** Robots that were left to finish, and were stopped, go on at any seat's flip. */
export const mayFlip = ({ status, waiting_for: awaited }, seat) =>
  awaited.includes(seat) || (status === "active" && !awaited.length && Boolean(seat));

export const potKey = ({ id, turn }) => `rooms/${id}/${turn}`;

function whoIsAwaited({ seat, stage: { room, names }, trouble }) {
  if (trouble) return describeTrouble(trouble);
  if (room.rematch_id) return "Dealing the next game…";
  if (room.status !== "active")
    return seat
      ? "Play again deals the next game for everyone."
      : "If they play again, you will see it here.";
  if (room.waiting_for.includes(seat)) return "Your flip.";
  if (!room.waiting_for.length) return "The robots have a long way to go. A flip sends them on.";
  return `Waiting for ${someOf(room.waiting_for.map((each) => names[each - 1].short))}…`;
}

function whoAmI({ seat, stage: { room, names } }) {
  if (!seat) return "You are watching";
  return `${room.players[seat - 1].robot ? "A robot plays for you," : "You are"} ${names[seat - 1].short}`;
}

/** Of a crowd, only those who have won are listed. */
function describeScore({ room: { score }, names }) {
  if (!score.games) return null;
  const wins = names
    .map(({ short }, at) => ({ short, won: score.wins[at] }))
    .filter(({ won }) => won || names.length <= MOST_NAMED)
    .map(({ short, won }) => h("span", {}, h("bdi", {}, short), " ", h("b", {}, number(won))));
  return [`After ${counted(score.games, "game")}:`, wins.flatMap((each, at) => [at ? " · " : " ", each])];
}

function showButtons({ seat, stage: { room } }) {
  const [isOver, isAwaited] = [room.status !== "active", mayFlip(room, seat)];
  const player = room.players[seat - 1];
  const plays = Boolean(player) && !player.robot && player.out_at === null;
  const atWar = room.battles.length > 1;
  const button = byId("room-flip");
  const idle = isOver ? "Game over" : plays ? "Waiting…" : "Watching";
  button.textContent = isAwaited ? (atWar ? "Fight!" : "Flip") : idle;
  button.ariaDisabled = !isAwaited;
  button.classList.toggle("fight", isAwaited && atWar);
  byId("room-controls").hidden = false;
  byId("hand-over").hidden = isOver || !plays;
  byId("rematch").hidden = !isOver || !seat;
  byId("replay").hidden = !isOver;
  byId("show-links").hidden = !seatsOf(room.id);
  document.title = isAwaited ? "Your flip · Warroom" : "Warroom";
}

function markSeats({ seat: ownSeat, stage: { room } }) {
  for (const [at, element] of [...byId("seats").children].entries()) {
    const { seat, robot } = room.players[at];
    const isAwaited = room.waiting_for.includes(seat);
    const note = [robot ? "robot" : seat === ownSeat && "you", isAwaited && "to flip"].filter(Boolean);
    element.querySelector(".tag").textContent = note.join(" · ");
    element.classList.toggle("awaited", isAwaited);
  }
}

/** The last pot stays until the next turn's opening is judged, so that a quick player takes it from nobody's sight. */
function showPot({ seat, stage: { room } }) {
  if (seat && room.choosing?.seat === seat) openPot(potKey(room), room.choosing.cards, "Your");
  else turnPotUp(room.rules, (room.battles.length < 2 && room.last_turn?.turned_up) || []);
}

/** `sitting` is the room's page as it stands: its `stage`, the `seat` held, and any `trouble`. */
export function showStatus(sitting) {
  const { room } = sitting.stage;
  const prepared = room.prepared && "the room’s maker chose the seed or the hands";
  const about = [whoAmI(sitting), `${counted(room.turn, "turn")} played`, prepared];
  byId("awaited").textContent = whoIsAwaited(sitting);
  fill(byId("score"), describeScore(sitting.stage));
  byId("about-room").textContent = about.filter(Boolean).join(" · ");
  byId("house-rules").textContent = room.house_rules.join(" · ");
  showButtons(sitting);
  markSeats(sitting);
  showPot(sitting);
}

export function clearStatus() {
  byId("room-controls").hidden = true;
  for (const id of ["awaited", "score", "about-room", "house-rules"]) fill(byId(id));
}
