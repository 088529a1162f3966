// A room's cards as the table's scenes, in the order in which they reached the table.

import { sceneOf } from "../play/scene.js";
import { tell } from "../play/story.js";
import { cardName, listed } from "../words.js";

const WHOLE = Infinity;

/** A room tells only how many cards lie face down. */
const hidden = (count) => Array(count).fill(null);
const asLaid = (battles) => battles.map((all) => all.map((laid) => ({ ...laid, down: hidden(laid.down) })));

/** Whether a moment comes after another. `order` is its turn, its battle, and how many have flipped for it. */
export function isLater({ order }, other) {
  const differs = order.findIndex((part, at) => part !== other.order[at]);
  return differs >= 0 && order[differs] > other.order[differs];
}

/** `{order, scene}` for each battle of the last turn and of the one under way. The last is the room as it is. */
export function momentsOf(room, names) {
  // What a scene needs of a stored game, as far as a room tells it.
  const record = {
    names,
    dealt: room.players.map(({ count }) => count),
    tallies: room.players,
    game: { ...room, setup: { rules: room.rules, deck: room.deck } },
    endsAt: (number) => room.status !== "active" && number === room.turn,
  };
  return [...lastTurn(room, record), ...turnUnderWay(room, record)];
}

function lastTurn({ last_turn: verdict }, record) {
  if (!verdict) return [{ order: [0, 0, WHOLE], scene: sceneOf(record) }];
  const battles = asLaid(verdict.battles).filter(({ length }) => length);
  const discarded = [...verdict.discarded, ...hidden(verdict.discarded_down)];
  const taken = hidden(verdict.winner ? verdict.pot - discarded.length : 0);
  const turn = { ...verdict, battles, taken, discarded, tallies: record.tallies };
  return battles.map((_, at) => ({
    // Once judged it is a new moment, even where no card was added to the tie.
    order: [turn.number, at === battles.length - 1 ? WHOLE : at + 1, WHOLE],
    scene: sceneOf(record, turn, at + 1),
  }));
}

function turnUnderWay(room, record) {
  const battles = asLaid(room.battles);
  const landed = battles.pop() ?? [];
  // Stand-ins that lay no card, for those who are still to flip. One who is alone in a battle drops out.
  const up = room.in_battle.length > 1 ? "" : null;
  const fighters = room.in_battle.map((seat) => ({ seat, down: [], up, stands: true }));
  const turn = {
    number: room.turn + 1,
    battles: [...battles, fighters.map((each) => landed.find(({ seat }) => seat === each.seat) ?? each)],
    counts: record.dealt,
    tallies: record.tallies,
    winner: null,
    wars: battles.length,
  };
  const ties = battles.map((_, at) => ({
    order: [turn.number, at + 1, WHOLE],
    scene: sceneOf(record, turn, at + 1),
  }));
  if (!landed.length) return ties;
  const scene = halfLaid(record, { ...turn, battles: [...battles, landed] }, ties.at(-1)?.scene);
  return [...ties, { order: [turn.number, battles.length + 1, landed.length], scene }];
}

/** A battle that some have flipped for. In a war, the table keeps the words and the fighters of the `tie`. */
function halfLaid(record, turn, tie) {
  const scene = { ...sceneOf(record, turn), settled: false };
  for (const [at, seat] of scene.seats.entries()) {
    seat.leads = Boolean(tie?.seats[at].leads);
    seat.out &&= !seat.cards.length;
  }
  return { ...scene, isCalm: !tie, isHalfLaid: true, words: tie ? tell(tie) : tellFlips(scene) };
}

function tellFlips({ seats }) {
  const flipped = seats.filter(({ shows }) => shows);
  const [{ name, shows }] = flipped;
  if (flipped.length === 1) return { headline: `${name} shows the ${cardName(shows)}` };
  const who = flipped.length > 3 ? `${flipped.length} players` : listed(flipped.map((each) => each.name));
  return { headline: `${who} have flipped` };
}
