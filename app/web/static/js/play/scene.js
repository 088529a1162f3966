// What lies on the table at one moment: after some battle of some turn.

import { rankName } from "../words.js";

export const setsAside = ({ pickup }) => [pickup].flat().includes("aside");

const laysCard = (laid) => laid.up !== null && !laid.stands;
const cardsIn = (laid) => laid.down.length + (laysCard(laid) ? 1 : 0);

/** Whether two cards are sure to tie. Which is the better, and what a `score` gives, only the service says. */
export const alike = (one, other, { suit_order, score }) =>
  Boolean(one && other && !score) && (suit_order ? one === other : rankName(one) === rankName(other));

/**
 * `turn` is null at the deal. `battles` says how many of its battles have been laid.
 * A turn's `tallies` are each seat's `wars_won` and cards set `aside` after it, where the rules count those.
 */
export function sceneOf(record, turn = null, battles = Infinity) {
  const rules = record.game?.setup.rules ?? {};
  const all = turn?.battles.filter((battle) => battle.length) ?? [];
  const [laid, toCome] = [all.slice(0, battles), all.slice(battles)];
  const settled = !toCome.length;
  const number = turn?.number ?? 0;
  const seats = record.names.map(({ short }, at) => {
    const seat = at + 1;
    const own = (some) => some.flat().filter((each) => each.seat === seat);
    const latest = own(laid).at(-1);
    const won = turn?.winner === seat ? turn.taken.length : 0;
    const held = turn ? turn.counts[at] : record.dealt[at];
    const count = settled ? held : own(toCome).reduce((sum, each) => sum + cardsIn(each), held - won);
    const tally = turn?.tallies?.[at] ?? { wars_won: 0, aside: 0 };
    const winsLater = !settled && turn.winner === seat;
    return {
      seat,
      name: short,
      count,
      warsWon: rules.wars_to_win ? tally.wars_won - (winsLater ? 1 : 0) : null,
      aside: setsAside(rules) ? tally.aside - (winsLater ? won : 0) : null,
      // Face-down cards are null: the table does not give them away.
      cards: own(laid).flatMap((each) => [
        ...each.down.map(() => null),
        ...(laysCard(each) ? [each.up] : []),
      ]),
      // The places among those of the cards that leave the game.
      leaving: [],
      shows: latest?.up ?? null,
      lastShown: own(laid).findLast(({ up }) => up !== null)?.up ?? null,
      stands: Boolean(latest?.stands),
      droppedOut: latest?.up === null,
      out: count === 0 && (settled || !latest),
      leads: settled && turn?.winner === seat,
    };
  });
  if (!settled) markFighters(seats, toCome[0], turn, rules);
  else if (turn?.discarded) markLeaving(seats, laid, turn.discarded);
  const ending = settled && record.endsAt(number) ? record.game : null;
  const lastSettled = settled ? number : number - 1;
  return { turn, number, battles: laid.length, settled, lastSettled, seats, ending, rules };
}

/** Finds each discarded card among those shown, or else among those face down, which a room gives as null. */
function markLeaving(seats, battles, discarded) {
  const shown = [];
  const down = [];
  for (const seat of seats) {
    const own = battles.flat().filter((laid) => laid.seat === seat.seat);
    const cards = own.flatMap((laid) => [...laid.down, ...(laysCard(laid) ? [laid.up] : [])]);
    for (const [at, card] of cards.entries()) (seat.cards[at] ? shown : down).push({ card, at, seat });
  }
  const left = [...shown, ...down];
  for (const name of discarded) {
    const found = left.findIndex(({ card }) => card === name || card === null);
    const [{ seat, at }] = left.splice(found, 1);
    seat.leaving.push(at);
  }
}

/** A fighter who wins because the others drop out is not in the next battle, but shows the same rank. */
function markFighters(seats, nextBattle, { winner }, rules) {
  const fighters = nextBattle.map(({ seat }) => seats[seat - 1]);
  const tie = rules.war_players === "tied" && nextBattle.every(({ up }) => up === null) && fighters[0].shows;
  for (const each of seats) {
    const isOnlyRival = fighters.length === 1 && each.seat === winner;
    each.leads = fighters.includes(each) || isOnlyRival || alike(each.shows, tie, rules);
  }
}
