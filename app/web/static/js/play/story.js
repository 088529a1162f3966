// Says what happened, in plain words.

import { cardName, cardValue, counted, listed, number, rankName } from "../words.js";

const namesOf = (seats) =>
  seats.length > 4 ? counted(seats.length, "player") : listed(seats.map(({ name }) => name));
const whoIs = (seats, one, several) =>
  seats.length && `${namesOf(seats)} ${seats.length > 1 ? several : one}.`;
const sentences = (...parts) => parts.filter(Boolean).join(" ");
const dropouts = (seats) => seats.filter(({ droppedOut }) => droppedOut);
const tellDropouts = (seats) =>
  whoIs(dropouts(seats), "has too few cards to fight", "have too few cards to fight");

export const warName = (depth) => ["War", "Double war", "Triple war"][depth - 1] ?? `${depth} wars in a row`;

export function tell(scene) {
  if (scene.ending) return { ...tellEnding(scene), lastTurn: tellLastTurn(scene) };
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
    detail: sentences(tellDropouts(seats), tie, battles > 1 && `${counted(pot, "card")} are at stake.`),
  };
}

function tellVerdict({ seats, turn }) {
  const winner = seats[turn.winner - 1];
  const pot = counted(turn.taken.length, "card");
  const rivals = turn.battles.at(-1).filter(({ seat, up }) => up !== null && seat !== turn.winner);
  const out = turn.eliminated.map((seat) => seats[seat - 1]);
  return {
    headline: turn.wars
      ? `${winner.name} wins the ${turn.wars > 3 ? "war" : warName(turn.wars).toLowerCase()}!`
      : `${winner.name} takes ${pot}`,
    detail: sentences(
      rivals.length && winner.shows && tellBestCard(winner, rivals),
      tellDropouts(seats),
      !rivals.length && tellCardLeft(winner, seats),
      turn.wars && `The pot is ${pot}.`,
      whoIs(out, "is out", "are out"),
    ),
  };
}

function tellBestCard({ shows, stands }, rivals) {
  const beaten = rivals.length === 1 ? `the ${cardName(rivals[0].up)}` : "them all";
  const isUpset = rivals.some(({ up }) => cardValue(up) > cardValue(shows));
  const why = isUpset ? ", as the lowest card beats the highest" : "";
  return `The ${cardName(shows)} ${stands ? "stands, and " : ""}beats ${beaten}${why}.`;
}

/** When all who tied drop out, the pot falls to a card that they had beaten. */
function tellCardLeft({ shows }, seats) {
  const tiedWith = ({ lastShown }) => lastShown && rankName(lastShown) === rankName(shows);
  return shows && !dropouts(seats).some(tiedWith) && `So the ${cardName(shows)} is the best card left.`;
}

function tellLastTurn(scene) {
  if (!scene.turn?.winner) return "";
  const { headline, detail } = tellVerdict(scene);
  return `Last turn: ${headline.replace(/!$/, "")}. ${detail}`;
}

function tellEnding({ ending, seats }) {
  const { status, turn, wars, winner, cycle, table } = ending;
  const length = `${counted(turn, "turn")} and ${wars ? counted(wars, "war") : "no war"}`;
  if (status === "won") {
    const champion = seats[winner - 1];
    return {
      headline: `${champion.name} wins the game!`,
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
