// The dialog for a new game or room: players, rules, deck and seed, or a deal file.

import { goTo } from "../address.js";
import { post } from "../api.js";
import { byId, fill, h, smallButton } from "../dom.js";
import { clearErrors, field, group, more, onSubmit, textInput } from "../fields.js";
import { openRoom } from "../friends/invite.js";
import { inform } from "../notice.js";
import { chosenRules, describeRules, loadRules } from "../rules.js";
import { deckFields, rulesFields, seedField } from "../setup-fields.js";
import { describeDeck, MOST_PLAYERS } from "../setups.js";
import { cardsIn, counted, listed, playerNames } from "../words.js";
import { dealFields, dealFromFile } from "./deal-file.js";
import { opponentFields } from "./opponent.js";

const MOST_NAMED = 4;

// By the API's name for what the dialog makes.
const PURPOSES = {
  games: { title: "New game", button: "Deal", about: "", open: ({ id }) => goTo(`games/${id}`) },
  rooms: {
    title: "Play with a friend",
    button: "Make the room",
    about: "Everyone plays on their own device. You are Player 1, and get a link for each of the others.",
    open: openRoom,
  },
};

const dialog = byId("deal-dialog");
const form = dialog.querySelector("form");
const about = h("p");
const leaving = h("p", { class: "warning" });
const opponent = opponentFields();
let parts = null;
let purpose = "games";
// The id of the game that the form was last filled from, or dealt.
let matches = null;

function playerFields() {
  const row = h("div", { class: "row names" });
  const typed = () => [...row.querySelectorAll("input")].map(({ value }) => value.trim());
  const add = smallButton("Add a player", () => {
    write([...typed(), ""]);
    row.lastChild.querySelector("input").focus();
  });
  const drop = smallButton("One fewer", () => write(typed().slice(0, -1)));

  function write(names) {
    const fields = names.map((value, at) =>
      field(`Player ${at + 1}`, textInput({ value, placeholder: "Name" }), `players.${at}`),
    );
    fill(row, fields);
    add.disabled = names.length >= MOST_PLAYERS;
    drop.disabled = names.length <= 2;
  }

  function read() {
    const names = typed();
    return names.some(Boolean) ? names.map((name, at) => name || `Player ${at + 1}`) : names.length;
  }

  const resize = (count) => write(Array.from({ length: count }, (_, at) => typed()[at] ?? ""));

  write(["", ""]);
  return { element: group("players", row, h("div", { class: "buttons" }, add, drop)), read, write, resize };
}

function buildForm(presets) {
  const [players, rules, deck, seed] = [playerFields(), rulesFields(presets), deckFields(), seedField()];
  const deal = dealFields((reading) => {
    if (reading.players) players.resize(Number(reading.players));
    summarise();
    form.requestSubmit();
  });
  const folded = [more("Deck and seed", deck.element, seed.element), deal.element];
  const main = [players.element, opponent.element, rules.element];
  fill(form.querySelector(".fields"), group("", leaving, about, main, folded));
  return { players, rules, deck, seed, deal };
}

function read() {
  const fields = Object.fromEntries(Object.entries(parts).map(([name, part]) => [name, part.read()]));
  return { ...fields, rules: opponent.layOver(fields.rules, playerNames(fields).length) };
}

/** Says what the button will do, since some of the fields are folded or scrolled out of sight. */
function summarise() {
  parts.rules.setSeats(playerNames({ players: parts.players.read() }).length);
  const { players, rules, deck, seed, deal } = read();
  const names = playerNames({ players });
  const who =
    Array.isArray(players) && names.length <= MOST_NAMED ? listed(names) : counted(names.length, "player");
  const isCounted = Object.values(deck).every((value) => value !== undefined);
  const cards = isCounted ? describeDeck(deck.cards ? { cards: cardsIn(deck.cards) } : deck) : "the deck";
  const what = deal.file ? `Deals ${parts.deal.describe()}` : `Shuffles ${cards} for ${who}`;
  const summary = [what, describeRules(rules), seed !== undefined && `seed ${seed}`]
    .filter(Boolean)
    .join(" · ");
  if (byId("deal-summary").textContent !== summary) byId("deal-summary").textContent = summary;
}

/** A seed and hands are for one deal. The players, the rules and the deck stay for the next. */
function forgetDeal() {
  parts.seed.write(null);
  parts.deal.putAway();
}

function startFrom({ id, setup }) {
  parts.players.write(Array.isArray(setup.players) ? setup.players : playerNames(setup).fill(""));
  parts.rules.write(opponent.takeFrom(chosenRules(setup)));
  parts.deck.write(setup.deck);
  forgetDeal();
  matches = id;
}

/**
 * `plural` is one of the `PURPOSES`. The form starts from `game`, the one on the table, and keeps its edits
 * for as long as that stays. A room on the table brings a `warning` about leaving it.
 */
export async function openNewGame(plural, game) {
  const presets = await loadRules();
  parts ??= buildForm(presets);
  if (game && game.id !== matches) startFrom(game);
  purpose = plural;
  opponent.setShared(purpose === "rooms");
  byId("deal-title").textContent = PURPOSES[purpose].title;
  form.querySelector("footer .gold").textContent = PURPOSES[purpose].button;
  about.textContent = PURPOSES[purpose].about;
  about.hidden = !about.textContent;
  leaving.textContent = game?.warning ?? "";
  clearErrors(form);
  summarise();
  if (!dialog.open) dialog.showModal();
}

export const closeNewGame = () => dialog.close();

/** Deals a file by what is in sight: the open dialog, or else `game`. The dialog stays if it is refused. */
export async function dealDropped(file, game) {
  if (!dialog.open) matches = null;
  await openNewGame(dialog.open ? purpose : "games", game);
  parts.deal.choose(file);
  summarise();
  if (purpose === "games" && !game?.warning) form.requestSubmit();
}

async function create({ deal, ...setup }) {
  if (!deal.file) return { made: await post(purpose, setup), notes: [] };
  try {
    return await dealFromFile(purpose, deal, setup);
  } catch (problem) {
    parts.deal.offerReadings(problem);
    throw problem;
  }
}

onSubmit(form, async () => {
  const { made, notes } = await create(read());
  matches = made.id;
  forgetDeal();
  PURPOSES[purpose].open(made);
  inform(notes);
  byId("flip").focus({ preventScroll: true });
});
form.querySelector(".close").addEventListener("click", closeNewGame);
for (const event of ["input", "change", "click"]) form.addEventListener(event, summarise);
