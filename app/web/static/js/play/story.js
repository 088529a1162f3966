// Says what happened, in plain words.

import { cardName, counted, listed, number, rankName } from "../words.js";

const LONGEST_NAME = 22;

function nameOf({ name }) {
  const letters = [...name];
  return letters.length > LONGEST_NAME
    ? `${letters
        .slice(0, LONGEST_NAME - 1)
        .join("")
        .trim()}…`
    : name;
}

const namesOf = (seats) => (seats.length > 4 ? counted(seats.length, "player") : listed(seats.map(nameOf)));
const whoIs = (seats, one, several) =>
  seats.length && `${namesOf(seats)} ${seats.length > 1 ? several : one}.`;
const sentences = (...parts) => parts.filter(Boolean).join(" ");

export const warName = (depth) => ["War", "Double war", "Triple war"][depth - 1] ?? `${depth} wars in a row`;

export function tell(scene) {
  if (scene.ending) return tellEnding(scene);
  if (!scene.turn)
    return { headline: "Ready for War?", detail: "Flip the cards. The highest takes them all." };
  return scene.settled ? tellVerdict(scene) : tellTie(scene);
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
    detail: sentences(tie, battles > 1 && `${counted(pot, "card")} are at stake.`),
  };
}

function tellVerdict({ seats, turn }) {
  const winner = seats[turn.winner - 1];
  const pot = counted(turn.taken.length, "card");
  const rivals = turn.battles.at(-1).filter(({ seat, up }) => up !== null && seat !== turn.winner);
  const beaten = rivals.length === 1 ? `the ${cardName(rivals[0].up)}` : "them all";
  const out = turn.eliminated.map((seat) => seats[seat - 1]);
  return {
    headline: turn.wars
      ? `${nameOf(winner)} wins the ${turn.wars > 3 ? "war" : warName(turn.wars).toLowerCase()}!`
      : `${nameOf(winner)} takes ${pot}`,
    detail: sentences(
      rivals.length &&
        winner.shows &&
        `The ${cardName(winner.shows)} ${winner.stands ? "stands, and " : ""}beats ${beaten}.`,
      whoIs(
        seats.filter(({ droppedOut }) => droppedOut),
        "has too few cards to fight",
        "have too few cards to fight",
      ),
      turn.wars && `The pot is ${pot}.`,
      whoIs(out, "is out", "are out"),
    ),
  };
}

function tellEnding({ ending, seats }) {
  const { status, turn, wars, winner, cycle, table } = ending;
  const length = `${counted(turn, "turn")} and ${wars ? counted(wars, "war") : "no war"}`;
  if (status === "won") {
    const champion = seats[winner - 1];
    return {
      headline: `${nameOf(champion)} wins the game!`,
      detail: `All ${number(champion.count)} cards, after ${length}.`,
    };
  }
  if (status === "cycle") {
    return {
      headline: `This game never ends: it repeats every ${cycle.length === 1 ? "turn" : counted(cycle.length, "turn")}`,
      detail: `After turn ${number(turn)} the hands are just as they were ${cycle.start ? `after turn ${number(cycle.start)}` : "at the deal"}.`,
    };
  }
  if (status === "draw") {
    return {
      headline: "It’s a draw",
      detail: `There were too few cards to finish the war in turn ${number(turn)}, so ${counted(table.length, "card")} stay on the table.`,
    };
  }
  return {
    headline: `Stopped at turn ${number(turn)}`,
    detail: `Nobody has won after ${length}, and the rules allow no more. It might still have ended.`,
  };
}
