// Says what happened, in plain words.

import { capitalised, cardName, counted, listed, number, rankName } from "../words.js";
import { isUnfinishedWar, namesOf, tellEnding } from "./endings.js";
import { tellDiscard, tellGoal, tellOrder } from "./reminders.js";
import { alike } from "./scene.js";

const MOST_CARDS_NAMED = 4;

const whoIs = (seats, one, several) =>
  seats.length && `${namesOf(seats)} ${seats.length > 1 ? several : one}.`;
const sentences = (...parts) => parts.filter(Boolean).join(" ");
const theCards = (cards) => listed(cards.map((card) => `the ${cardName(card)}`));
const dropouts = (seats) => seats.filter(({ droppedOut }) => droppedOut);
const tellDropouts = (seats) =>
  whoIs(dropouts(seats), "has too few cards to fight", "have too few cards to fight");

export const warName = (depth) => ["War", "Double war", "Triple war"][depth - 1] ?? `${depth} wars in a row`;

export function tell(scene) {
  const { ending, turn, settled, rules } = scene;
  if (ending) return { ...tellEnding(scene), note: tellLastTurn(scene) };
  const order = tellOrder(rules);
  const note = sentences(order, tellDiscard(rules));
  if (turn) return { ...(settled ? tellVerdict(scene) : tellTie(scene)), note };
  const detail = `Flip the cards. The ${order ? "best" : "highest"} takes ${rules.discard ? "the pot" : "them all"}.`;
  return { headline: "Ready for War?", detail, note: sentences(note, tellGoal(rules)) };
}

/** Under a `score`, cards of different ranks may tie, and cards of one rank may not. */
function tellWhoTies(seats, { score, war_players }) {
  const fighters = seats.filter(({ leads }) => leads);
  const isDuel = seats.filter(({ shows }) => shows).length === 2;
  const ranks = new Set(fighters.map(({ shows }) => shows && rankName(shows)));
  const allTie = war_players === "tied" || isDuel || (!score && ranks.size === 1);
  if (!allTie) return "A tie at the top, and everyone fights.";
  if (ranks.has(null) || (score && fighters.length < 2)) return "The best cards tie.";
  if (ranks.size === 1) return `${namesOf(fighters)} tie with ${[...ranks][0]}s.`;
  if (fighters.length > MOST_CARDS_NAMED) return `${namesOf(fighters)} tie.`;
  return `${namesOf(fighters)} tie: ${theCards(fighters.map(({ shows }) => shows))} are equally strong.`;
}

function tellTie({ seats, battles, rules }) {
  const pot = seats.flatMap(({ cards }) => cards).length;
  const tie = tellWhoTies(seats, rules);
  return {
    headline: `${warName(battles)}!`,
    detail: sentences(tellDropouts(seats), tie, battles > 1 && `${counted(pot, "card")} are at stake.`),
  };
}

function tellVerdict(scene) {
  const { seats, turn, rules } = scene;
  const out = turn.eliminated.map((seat) => seats[seat - 1]);
  const whoIsOut = whoIs(out, "is out", "are out");
  if (!turn.winner) return tellUntaken(scene, whoIsOut);
  const winner = seats[turn.winner - 1];
  const pot = counted(turn.taken.length + (turn.discarded?.length ?? 0), "card");
  const taking = turn.taken.length ? `takes ${counted(turn.taken.length, "card")}` : "wins, but takes no card";
  const rivals = turn.battles.at(-1).filter(({ seat, up }) => up !== null && seat !== turn.winner);
  return {
    headline: turn.wars
      ? `${winner.name} wins the ${turn.wars > 3 ? "war" : warName(turn.wars).toLowerCase()}!`
      : `${winner.name} ${taking}`,
    detail: sentences(
      rivals.length && winner.shows && tellBestCard(winner, rivals),
      tellDropouts(seats),
      !rivals.length && tellCardLeft(winner, scene),
      turn.wars && `The pot is ${pot}.`,
      tellLeaving(seats),
      turn.wars &&
        rules.wars_to_win &&
        `Wars won: ${number(winner.warsWon)} of ${number(rules.wars_to_win)}.`,
      whoIsOut,
    ),
  };
}

/** The cards that the rule `discard` takes out of the pot. Those face down are only counted. */
function tellLeaving(seats) {
  const cards = seats.flatMap(({ cards, leaving }) => leaving.map((at) => cards[at]));
  if (!cards.length) return "";
  const shown = cards.filter(Boolean);
  const down = cards.length > shown.length ? [counted(cards.length - shown.length, "face-down card")] : [];
  const named = [...shown.map((card) => `the ${cardName(card)}`), ...down];
  const which = shown.length > MOST_CARDS_NAMED ? counted(cards.length, "card") : listed(named);
  return `${capitalised(which)} ${cards.length > 1 ? "leave" : "leaves"} the game.`;
}

/** A turn that nobody won: a tie without a war, or a war that could not be finished. */
function tellUntaken({ seats, turn, rules }, whoIsOut) {
  const cards = seats.flatMap(({ cards }) => cards);
  const pot = counted(cards.length, "card");
  if (!turn.tie) return { headline: "Nobody takes the pot", detail: `Its ${pot} stay on the table.` };
  const tie = cards.every((card) => alike(card, cards[0], rules))
    ? `${namesOf(seats.filter(({ shows }) => shows))} tie with ${rankName(cards[0])}s.`
    : "The best cards tie.";
  const [headline, fate] =
    turn.tie === "discarded"
      ? ["A tie: thrown away", `The ${pot} leave the game.`]
      : ["A tie: taken back", "Each takes their own card back."];
  return { headline, detail: sentences(tie, fate, whoIsOut) };
}

function tellBestCard({ shows, stands }, rivals) {
  const beaten = rivals.length === 1 ? `the ${cardName(rivals[0].up)}` : "them all";
  return `The ${cardName(shows)} ${stands ? "stands, and " : ""}beats ${beaten}.`;
}

/** The winner is the last fighter. Or all who tied have dropped out, and the pot falls to a card that they beat. */
function tellCardLeft({ seat, name, shows }, { seats, turn, rules }) {
  const battle = turn.battles.findLastIndex((all) => all.some((laid) => laid.seat === seat));
  const tiedWith = ({ lastShown }) => alike(lastShown, shows, rules);
  const wasInTie = dropouts(seats).length === 1 || dropouts(seats).some(tiedWith);
  if (battle === turn.battles.length - 1 || !shows || wasInTie)
    return `Only ${name} is left in the fight.`;
  return `So the ${cardName(shows)} is the best card left${battle ? " in the war" : ""}.`;
}

function tellLastTurn(scene) {
  if (!scene.turn || isUnfinishedWar(scene)) return "";
  const { headline, detail } = tellVerdict(scene);
  return `Last turn: ${headline.replace(/!$/, "")}. ${detail}`;
}
