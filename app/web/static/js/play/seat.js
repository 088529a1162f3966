// One player's place: a pile, a name, and the lane where their cards are laid.

import { cardPicture } from "../api.js";
import { fill, h, seatColour } from "../dom.js";
import { cardName, counted, number } from "../words.js";
import { poses, transformOf } from "./layout.js";
import { move } from "./motion.js";

// Beyond this a fan only gets denser, so the oldest cards are left out.
const MOST_IN_LANE = 21;
const EMPTY = { cards: [], leaving: [] };

const back = () => h("img", { src: cardPicture("back"), alt: "" });

function cardElement(card) {
  const face = card && h("img", { src: cardPicture(card), alt: cardName(card) });
  return h("div", { class: card ? "card" : "card down" }, h("div", { class: "sides" }, face, back()));
}

async function turnOver(card, from, to, timing) {
  if (card.matches(".down")) return;
  const transform = [
    `scale(1) rotateY(${from}deg)`,
    "scale(1.1) rotateY(90deg)",
    `scale(1) rotateY(${to}deg)`,
  ];
  card.classList.add("turning");
  await move(card.firstChild, { transform }, timing);
  card.classList.remove("turning");
}

async function fadeAway(cards) {
  await Promise.all(cards.map((card) => move(card, { opacity: [1, 0], scale: [1, 0.4] }, { ms: 340 })));
  for (const card of cards) card.remove();
}

export class Seat {
  #laid = new Map();
  #state = EMPTY;

  constructor(seat, label, cardsInGame) {
    this.cardsInGame = cardsInGame;
    this.lane = h("div", { class: "lane" });
    this.pile = h("div", { class: "pile" }, back());
    this.count = h("span", { class: "count", "aria-hidden": "true" });
    this.spoken = h("span", { class: "unseen" });
    if (label.title === `Player ${seat}`) label.dataset.short = `P${seat}`;
    const plaque = h("div", { class: "plaque" }, label, this.count, this.spoken);
    this.asidePile = back();
    this.tallies = h("div", { class: "tallies" });
    // The tag is for a room to fill in.
    const foot = h("div", { class: "foot" }, h("b", { class: "tag" }), this.tallies);
    const home = h("div", { class: "home" }, this.pile, plaque);
    this.element = h("li", { class: "seat", "--colour": seatColour(seat) }, home, this.lane, foot);
  }

  /** `count` includes the cards that are set `aside`. */
  showCount({ count, out, aside }) {
    const inHand = count - (aside ?? 0);
    this.count.textContent = out ? "out" : number(count);
    this.spoken.textContent = out ? " is out" : ` holds ${counted(count, "card")}`;
    this.pile.firstChild.hidden = inHand === 0;
    this.pile.style.setProperty("--share", inHand / this.cardsInGame);
    this.element.classList.toggle("out", out);
  }

  showTallies({ aside, warsWon }, warsToWin) {
    fill(
      this.tallies,
      aside !== null && h("span", {}, this.asidePile, `${number(aside)} aside`),
      warsWon !== null && h("span", {}, `${number(warsWon)} of ${counted(warsToWin, "war")}`),
    );
  }

  mark({ leads = false, beaten = false, champion = false } = {}) {
    for (const [name, on] of Object.entries({ leads, beaten, champion }))
      this.element.classList.toggle(name, on);
  }

  /** Put the cards in their places at once. Gives each with the transform that it had, if it was there. */
  lay(state = this.#state) {
    this.#state = state;
    const first = Math.max(0, state.cards.length - MOST_IN_LANE);
    const cards = state.cards.slice(first);
    const front = state.shows ? cards.findLastIndex(Boolean) : -1;
    const places = poses({ count: cards.length, inFront: front >= 0, laneWidth: this.laneWidth });
    // A number that is half covered reads as another. So the two latest cards that were shown before lie on top,
    // at the ends of the fan, and any older ones are turned over.
    const earlier = [...cards.keys()].filter((at) => cards[at] && at !== front).slice(-2);
    const onTop = new Map(front >= 0 ? [[front, places.pop()]] : []);
    for (const [end, at] of earlier.entries()) onTop.set(at, end ? places.pop() : places.shift());
    const kept = new Map();
    const laid = cards.map((card, at) => {
      const element = this.#laid.get(first + at) ?? this.lane.appendChild(cardElement(card));
      const before = element.style.transform;
      element.style.transform = transformOf(onTop.get(at) ?? places.shift());
      element.style.zIndex = 100 + at + (onTop.has(at) ? MOST_IN_LANE : 0);
      element.classList.toggle("shown", at === front);
      element.classList.toggle("spent", !onTop.has(at));
      kept.set(first + at, element);
      return { element, before };
    });
    for (const [at, element] of this.#laid) if (!kept.has(at)) element.remove();
    this.#laid = kept;
    return laid;
  }

  /** New cards come from the pile: those face down one by one, then the one that is shown. */
  deal(state, { burnMs, suspenseMs }) {
    const laid = this.lay(state);
    const fresh = laid.filter(({ before }) => !before).length;
    const atPile = this.#transformTo(this.pile);
    let dealt = 0;
    return Promise.all(
      laid.flatMap(({ element, before }) => {
        const flight = { transform: [before || atPile, element.style.transform] };
        if (before) return move(element, flight, { ms: 380 });
        const delay = element.matches(".down") ? (burnMs * ++dealt) / fresh : burnMs * 1.15;
        return [
          move(element, flight, { ms: 420, delay }),
          move(element, { visibility: ["hidden", "visible"] }, { ms: 1, delay }),
          turnOver(element, 180, 0, { ms: 460, delay: delay + suspenseMs, easing: "ease-in-out" }),
        ];
      }),
    );
  }

  /** The cards leave the lane, for the winner's pile if there is one, but for those that leave the game. */
  async clear(winner = null) {
    const discarded = (winner ? this.#state.leaving : []).flatMap((at) => this.#laid.get(at) ?? []);
    const leaving = this.#takeAll().filter((card) => !discarded.includes(card));
    fadeAway(discarded);
    if (winner) {
      const atPile = this.#transformTo(winner.asidePile.isConnected ? winner.asidePile : winner.pile);
      await Promise.all(
        leaving.toReversed().map(async (card, at) => {
          const timing = { ms: 480, delay: Math.min(at * 35, 300) };
          turnOver(card, 0, 180, timing);
          await move(card, { transform: [card.style.transform, atPile] }, timing);
          card.remove();
        }),
      );
    }
    for (const card of leaving) card.remove();
  }

  /** The cards leave the game. */
  throwAway() {
    return fadeAway(this.#takeAll());
  }

  #takeAll() {
    const cards = [...this.#laid.values()];
    this.#laid = new Map();
    this.#state = EMPTY;
    return cards;
  }

  #transformTo(pile) {
    const [from, to] = [this.lane.getBoundingClientRect(), pile.getBoundingClientRect()];
    const width = from.width / this.laneWidth;
    const x = (to.left + to.right - from.left - from.right) / 2 / width;
    const y = (to.top + to.bottom - from.top - from.bottom) / 2 / width;
    return transformOf({ x, y, angle: 0, scale: to.width / width });
  }
}
