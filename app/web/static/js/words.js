// Numbers, cards and setups in plain words.

export const number = (value, digits = 0) =>
  value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });

export const compact = (value) =>
  value.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 });

export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/** For a limit, which `counted` might round up. */
export const exactly = (value, unit) => value.toLocaleString("en", { style: "unit", unit, unitDisplay: "long" });

export const listed = (items) => new Intl.ListFormat("en-GB").format(items);

export const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
export const uncapitalised = (text) => text[0].toLowerCase() + text.slice(1);

/** Only the impossible is 0%, and only the certain 100%. */
export function percent(share, digits = 1) {
  const least = 10 ** -digits;
  if (share <= 0 || share >= 1) return share <= 0 ? "0%" : "100%";
  if (share * 100 < least / 2) return `<${number(least, digits)}%`;
  if (share * 100 >= 100 - least / 2) return `>${number(100 - least, digits)}%`;
  return `${number(share * 100, digits)}%`;
}

export function duration(seconds) {
  if (seconds < 90) return counted(Math.ceil(seconds), "second");
  if (seconds < 5400) return counted(Math.round(seconds / 60), "minute");
  return `${number(seconds / 3600, 1)} hours`;
}

const RANKS = { J: "jack", Q: "queen", K: "king", A: "ace", JOKER: "joker" };
const SUITS = { S: "spades", H: "hearts", D: "diamonds", C: "clubs" };

export function rankName(card) {
  const rank = card.replace(/[SHDC]$/, "");
  return RANKS[rank] ?? rank;
}

export const suitName = (letter) => SUITS[letter];

export const cardName = (card) =>
  card.at(-1) in SUITS ? `${rankName(card)} of ${SUITS[card.at(-1)]}` : rankName(card);

export const playerNames = ({ players }) =>
  Array.isArray(players) ? players : Array.from({ length: players }, (_, at) => `Player ${at + 1}`);

// A form's list of cards is still text, in which one card may be "ace of spades", "red joker" or "K ♠".
const CARD_IN_TEXT = /(?:(?:red|black) )?[^\s,;]+(?: of [^\s,;]+| [♠♥♦♣](?![^\s,;]))?/gi;

export const cardsIn = (text) => text.match(CARD_IN_TEXT) ?? [];

export function deckSize({ ranks, suits, jokers, cards }) {
  if (!cards) return ranks * suits + jokers;
  return (Array.isArray(cards) ? cards : cardsIn(cards)).length;
}
