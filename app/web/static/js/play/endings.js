// Says how a game ended.

import { counted, deckSize, listed, number } from "../words.js";
import { setsAside } from "./scene.js";

const MOST_NAMED = 4;

export const namesOf = (seats) =>
  seats.length > MOST_NAMED ? counted(seats.length, "player") : listed(seats.map(({ name }) => name));

const mostHeld = (seats) => Math.max(...seats.map(({ count }) => count));

/** Whether the game is drawn for want of cards to finish a war, and not by the count. */
export const isUnfinishedWar = ({ ending, turn, seats, rules }) =>
  ending.status === "draw" && !turn.winner && !turn.tie && (rules.short_hand === "draw" || !mostHeld(seats));

export function tellEnding(scene) {
  const { status, turn, wars, winner, cycle } = scene.ending;
  const length = `${counted(turn, "turn")} and ${wars ? counted(wars, "war") : "no war"}`;
  if (status === "won") {
    const champion = scene.seats[winner - 1];
    return { headline: `${champion.name} wins the game!`, detail: tellWin(scene, champion, length) };
  }
  if (status === "draw") return { headline: "It’s a draw", detail: tellDraw(scene, length) };
  if (status === "cycle") {
    return {
      headline: `This game never ends: it repeats every ${cycle.length === 1 ? "turn" : counted(cycle.length, "turn")}`,
      detail: `After turn ${number(turn)} the hands are just as they were ${cycle.start ? `after turn ${number(cycle.start)}` : "at the deal"}.`,
    };
  }
  return {
    headline: `Stopped at turn ${number(turn)}`,
    detail: `Nobody has won after ${length}, and the rules allow no more. It might still have ended.`,
  };
}

function whyCounted({ ending, rules }, length) {
  const timeIsUp = !setsAside(rules) || (rules.at_limit === "most_cards" && ending.turn === rules.max_turns);
  return `${timeIsUp ? "Time is up" : "The pass is over"} after ${length}.`;
}

function tellWin(scene, champion, length) {
  const { ending, seats, rules } = scene;
  if (ending.won_by === "wars")
    return `The first to win ${counted(rules.wars_to_win, "war")}, after ${length}.`;
  if (ending.won_by === "most_cards") {
    const others = seats.filter((each) => each !== champion).map(({ count }) => count);
    const rest = listed(others.sort((one, other) => other - one).map((count) => number(count)));
    const against = others.length < MOST_NAMED ? rest : `${number(others[0])} for the next best`;
    return `${whyCounted(scene, length)} The most cards win: ${number(champion.count)} to ${against}.`;
  }
  const which = champion.count === deckSize(ending.setup.deck) ? "cards" : "cards that were dealt";
  if (rules.ties !== "discard" && !rules.discard)
    return `All ${number(champion.count)} ${which}, after ${length}.`;
  // A room does not list the cards that were thrown away.
  const thrown = ending.discarded?.length
    ? ` ${rules.discard ? "The rules" : "Ties"} threw away ${counted(ending.discarded.length, "card")}.`
    : "";
  return `The last with cards, and ${number(champion.count)} of them, after ${length}.${thrown}`;
}

function tellDraw(scene, length) {
  const { ending, seats } = scene;
  if (isUnfinishedWar(scene)) {
    const pot = counted(seats.flatMap(({ cards }) => cards).length, "card");
    return `There were too few cards to finish the war in turn ${number(ending.turn)}, so ${pot} stay on the table.`;
  }
  const most = mostHeld(seats);
  if (!most) return `Every card has been thrown away, after ${length}.`;
  const level = seats.filter(({ count }) => count === most);
  return `${whyCounted(scene, length)} ${namesOf(level)} have ${counted(most, "card")} each.`;
}
