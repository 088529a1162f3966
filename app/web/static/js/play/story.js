// Says what happened, in plain words.

import { cardName, counted, number, rankName } from "../words.js";
import { isUnfinishedWar, namesOf, tellEnding } from "./endings.js";
import { tellGoal, tellOrder } from "./reminders.js";
import { alike } from "./scene.js";

const whoIs = (seats, one, several) =>
  seats.length && `${namesOf(seats)} ${seats.length > 1 ? several : one}.`;
const sentences = (...parts) => parts.filter(Boolean).join(" ");
const dropouts = (seats) => seats.filter(({ droppedOut }) => droppedOut);
const tellDropouts = (seats) =>
  whoIs(dropouts(seats), "has too few cards to fight", "have too few cards to fight");

export const warName = (depth) => ["War", "Double war", "Triple war"][depth - 1] ?? `${depth} wars in a row`;

export function tell(scene) {
  const { ending, turn, settled, rules } = scene;
  if (ending) return { ...tellEnding(scene), note: tellLastTurn(scene) };
  const order = tellOrder(rules);
  if (turn) return { ...(settled ? tellVerdict(scene) : tellTie(scene)), note: order };
  const detail = `Flip the cards. The ${order ? "best" : "highest"} takes them all.`;
  return { headline: "Ready for War?", detail, note: sentences(order, tellGoal(rules)) };
}

function tellTie({ seats, battles }) {
  const fighters = seats.filter(({ leads }) => leads);
  const ranks = new Set(fighters.map(({ shows }) => shows && rankName(shows)));
  const [rank] = ranks;
  const pot = seats.flatMap(({ cards }) => cards).length;
  const tie =
    ranks.size === 1 && rank
      ? `${namesOf(fighters)} tie with ${rank}s.`
      : "A tie at the top, and everyone fights.";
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
  const pot = counted(turn.taken.length, "card");
  const rivals = turn.battles.at(-1).filter(({ seat, up }) => up !== null && seat !== turn.winner);
  return {
    headline: turn.wars
      ? `${winner.name} wins the ${turn.wars > 3 ? "war" : warName(turn.wars).toLowerCase()}!`
      : `${winner.name} takes ${pot}`,
    detail: sentences(
      rivals.length && winner.shows && tellBestCard(winner, rivals),
      tellDropouts(seats),
      !rivals.length && tellCardLeft(winner, scene),
      turn.wars && `The pot is ${pot}.`,
      turn.wars &&
        rules.wars_to_win &&
        `Wars won: ${number(winner.warsWon)} of ${number(rules.wars_to_win)}.`,
      whoIsOut,
    ),
  };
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
  if (battle === turn.battles.length - 1 || !shows || dropouts(seats).some(tiedWith))
    return `Only ${name} is left in the fight.`;
  return `So the ${cardName(shows)} is the best card left${battle ? " in the war" : ""}.`;
}

function tellLastTurn(scene) {
  if (!scene.turn || isUnfinishedWar(scene)) return "";
  const { headline, detail } = tellVerdict(scene);
  return `Last turn: ${headline.replace(/!$/, "")}. ${detail}`;
}
