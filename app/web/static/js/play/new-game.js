// The dialog for a new game: players, rules, deck and seed, or a deal file.

import { goTo } from "../address.js";
import { post } from "../api.js";
import { byId, fill, h, smallButton } from "../dom.js";
import { clearErrors, field, group, more, onSubmit, textInput } from "../fields.js";
import { inform } from "../notice.js";
import { loadRules } from "../rules.js";
import { deckFields, rulesFields, seedField } from "../setup-fields.js";
import { playerNames } from "../words.js";
import { dealFields, dealFromFile } from "./deal-file.js";

const MOST_PLAYERS = 64;

const dialog = byId("deal-dialog");
const form = dialog.querySelector("form");
let parts = null;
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

  write(["", ""]);
  return { element: group("players", row, h("div", { class: "buttons" }, add, drop)), read, write };
}

function buildForm(presets) {
  const [players, rules, deck, seed, deal] = [
    playerFields(),
    rulesFields(presets),
    deckFields(),
    seedField(),
    dealFields(),
  ];
  const elements = [
    players.element,
    rules.element,
    more("Deck and seed", deck.element, seed.element),
    deal.element,
  ];
  fill(form.querySelector(".fields"), group("", elements));
  return { players, rules, deck, seed, deal };
}

function startFrom({ id, setup }) {
  parts.players.write(Array.isArray(setup.players) ? setup.players : playerNames(setup).fill(""));
  parts.rules.write(setup.rules);
  parts.deck.write(setup.deck);
  parts.seed.write(null);
  parts.deal.reset();
  matches = id;
}

/** The form starts from `game`, the one on the table, and keeps its edits for as long as that stays. */
export async function openNewGame(game) {
  const presets = await loadRules();
  parts ??= buildForm(presets);
  if (game && game.id !== matches) startFrom(game);
  // A deal from last time takes the place of the shuffle, so it must not be out of sight.
  parts.deal.element.open ||= Boolean(parts.deal.read().file);
  clearErrors(form);
  if (!dialog.open) dialog.showModal();
}

export const closeNewGame = () => dialog.close();

/** Deals a file by what is in sight: the open dialog, or else `game`. The dialog stays if it is refused. */
export async function dealDropped(file, game) {
  if (!dialog.open) matches = null;
  await openNewGame(game);
  parts.deal.choose(file);
  form.requestSubmit();
}

onSubmit(form, async () => {
  const { deal, ...setup } = Object.fromEntries(
    Object.entries(parts).map(([name, part]) => [name, part.read()]),
  );
  const { game, notes = [] } = deal.file
    ? await dealFromFile(deal, setup)
    : { game: await post("games", setup) };
  matches = game.id;
  goTo(`games/${game.id}`);
  inform(notes);
  byId("flip").focus({ preventScroll: true });
});
form.querySelector(".close").addEventListener("click", closeNewGame);
