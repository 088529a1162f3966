// The open pot. Its taker puts it in order by tapping, dragging or the keys, and the next flip takes it as it lies.

import { cardPicture } from "../api.js";
import { byId, fill, h } from "../dom.js";
import { cardName, listed } from "../words.js";

const DRAG_PIXELS = 8;
const STEPS = { ArrowLeft: -1, ArrowRight: 1 };

const [tray, list] = [byId("pot"), byId("pot-cards")];
// The pot that awaits its order: its `key`, and its cards' `elements` as they lie. It outlasts a look at other turns.
let open = null;
let picked = null;
let drag = null;

const usesAny = ({ pickup }, ...words) => [pickup].flat().some((each) => words.includes(each));
export const hasChooser = (rules) => usesAny(rules, "chosen");

const picture = (card) => h("img", { src: cardPicture(card), alt: cardName(card), draggable: "false" });
const lyingOrder = () => open.elements.map(({ dataset }) => dataset.card);

function lay(elements, words, { isOpen = false } = {}) {
  pick(null);
  fill(list, elements);
  byId("pot-words").textContent = words;
  byId("swap").hidden = !isOpen;
  tray.classList.toggle("open", isOpen);
}

/** Where pots are turned up, the tray keeps its space while it is empty, so that the seats hold still. */
export function clearPot(rules = {}) {
  tray.hidden = !usesAny(rules, "chosen", "counter");
  lay([], "");
}

/** Shows a pot that had face-down cards, if the rules turn it up. It is as played: its order may be a secret. */
export function turnPotUp(rules, battles) {
  clearPot(rules);
  const all = battles.flat();
  if (tray.hidden || !all.some(({ down }) => down.length)) return;
  const cards = all.flatMap(({ down, up, stands }) => (up === null || stands ? down : [...down, up]));
  lay(
    cards.map((card) => h("li", {}, picture(card))),
    "The pot, turned up",
  );
}

/** `key` names the game and the turn, and `whose` is such as "Your". */
export function openPot(key, cards, whose) {
  if (open?.key !== key) {
    const element = (card) => h("li", { "data-card": card }, h("button", { type: "button" }, picture(card)));
    open = { key, elements: cards.map(element) };
  }
  tray.hidden = false;
  const how = cards.length > 2 ? "Drag one, or tap two to swap them." : "Tap to swap them.";
  if (!open.elements[0].isConnected)
    lay(open.elements, `${whose} pot: the left card comes round first. ${how}`, { isOpen: true });
}

/** Takes the pot off the table, and gives its order: as played, unless it was open. */
export function takePot(key, cards) {
  lay([], "");
  return open?.key === key ? lyingOrder() : cards;
}

function pick(element) {
  picked?.firstChild.removeAttribute("aria-pressed");
  picked = element;
  picked?.firstChild.setAttribute("aria-pressed", "true");
}

function rearrange(elements) {
  const focused = document.activeElement;
  open.elements = elements;
  pick(null);
  fill(list, elements);
  if (list.contains(focused)) focused.focus({ preventScroll: true });
  byId("pot-order").textContent = listed(lyingOrder().map(cardName));
}

function move(element, to) {
  const others = open.elements.filter((each) => each !== element);
  if (to in open.elements) rearrange(others.toSpliced(to, 0, element));
}

function tap(element) {
  const other = open.elements.length === 2 ? open.elements.find((each) => each !== element) : picked;
  if (!other) return pick(element);
  rearrange(open.elements.map((each) => (each === element ? other : each === other ? element : each)));
}

const cardAt = (target) => target?.closest("#pot.open li");

// The list takes the pointer, since a card that moves in the document would lose it.
list.addEventListener("pointerdown", ({ target, pointerId, x, y, button }) => {
  if (button || !cardAt(target)) return;
  drag = { element: cardAt(target), x, y };
  list.setPointerCapture(pointerId);
});
list.addEventListener("pointermove", ({ x, y }) => {
  if (!drag?.element.isConnected) return;
  if (Math.hypot(x - drag.x, y - drag.y) > DRAG_PIXELS) drag.element.classList.add("dragged");
  const over = drag.element.matches(".dragged") && cardAt(document.elementFromPoint(x, y));
  if (!over || over === drag.element) return;
  drag.hasMoved = true;
  move(drag.element, open.elements.indexOf(over));
});
for (const name of ["pointerup", "pointercancel"]) {
  list.addEventListener(name, () => {
    if (name === "pointerup" && drag?.element.isConnected && !drag.hasMoved) tap(drag.element);
    drag?.element.classList.remove("dragged");
    drag = null;
  });
}
// A press on a card must not take the focus, or the space bar would no longer flip.
tray.addEventListener("mousedown", (event) => event.preventDefault());
tray.addEventListener("click", (event) => {
  if (tray.matches(".open")) event.stopPropagation(); // a click on the felt flips
  if (!event.detail && cardAt(event.target)) tap(cardAt(event.target));
});
list.addEventListener("keydown", (event) => {
  if (!(event.key in STEPS)) return;
  event.stopPropagation();
  event.preventDefault();
  move(cardAt(event.target), open.elements.indexOf(cardAt(event.target)) + STEPS[event.key]);
});
byId("swap").addEventListener("click", () => rearrange(open.elements.toReversed()));
addEventListener("keydown", ({ key, ctrlKey, metaKey, altKey }) => {
  const isFree = !(ctrlKey || metaKey || altKey || document.querySelector("dialog[open]"));
  if (key?.toLowerCase() === "s" && isFree && tray.matches("#play:not([hidden]) .open")) byId("swap").click();
});
