// The dialog for a new game: players, rules, deck and seed, or a deal file.

import { goTo } from "../address.js";
import { post, Problem, remove } from "../api.js";
import { byId, fill, h, smallButton } from "../dom.js";
import { clearErrors, field, group, more, onSubmit, select, textInput } from "../fields.js";
import { report } from "../notice.js";
import { loadPresets } from "../rules.js";
import { deckFields, rulesFields, seedField } from "../setup-fields.js";
import { playerNames } from "../words.js";

const MOST_PLAYERS = 64;
const LAYOUTS = {
  "": "Work it out",
  lines: "A line for each player",
  inline: "One line, hands split by /",
  headings: "A heading for each player",
  counts: "A count, then the cards",
  columns: "A column for each player",
  deck: "One deck, dealt to the players above",
};

const dialog = byId("deal-dialog");
const form = dialog.querySelector("form");
let parts = null;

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

function dealFields() {
  const text = h("textarea", { rows: 3, spellcheck: "false", placeholder: "Ann: K 5 10H\nBob: 2 9 Q♠" });
  const picker = h("input", { type: "file", hidden: true, onchange: () => write(picker.files[0]) });
  const chosen = h("span", { class: "hint" });
  const forget = smallButton("Remove", () => write(null), { hidden: true });
  const layout = select(LAYOUTS);
  const buttons = h(
    "div",
    { class: "buttons" },
    smallButton("Choose a file", () => picker.click()),
    picker,
    chosen,
    forget,
  );
  const element = more(
    "Bring your own deal",
    field("Paste the hands, top card first, or drop a file", text, "deal", buttons),
    field("Layout", layout, "layout"),
  );
  // A file is sent as its bytes, since the service knows more encodings than a text box does.
  let file = null;

  function write(given) {
    file = given;
    chosen.textContent = file?.name ?? "";
    forget.hidden = !file;
    picker.value = "";
    if (file) [text.value, element.open] = ["", true];
  }

  text.addEventListener("input", () => write(null));
  const read = () => ({
    file: file ?? (text.value.trim() && new Blob([text.value])),
    layout: layout.value || undefined,
  });
  return { element, read, write };
}

/** `setup` is the game on the table, which the first opening starts from. */
export async function openNewGame(setup) {
  const presets = await loadPresets();
  if (!parts) {
    parts = {
      players: playerFields(),
      rules: rulesFields(presets),
      deck: deckFields(),
      seed: seedField(),
      deal: dealFields(),
    };
    const { players, rules, deck, seed, deal } = parts;
    const elements = [
      players.element,
      rules.element,
      more("Deck and seed", deck.element, seed.element),
      deal.element,
    ];
    fill(form.querySelector(".fields"), group("", elements));
    if (setup) {
      players.write(Array.isArray(setup.players) ? setup.players : playerNames(setup).fill(""));
      rules.write(setup.rules);
      deck.write(setup.deck);
    }
  }
  // A deal from last time takes the place of the shuffle, so it must not be out of sight.
  parts.deal.element.open ||= Boolean(parts.deal.read().file);
  clearErrors(form);
  if (!dialog.open) dialog.showModal();
}

async function dealFromFile({ file, layout }, { players, rules, seed }) {
  const body = new FormData();
  body.append("file", file);
  const count = players.length ?? players;
  const query = { ...rules, seed, layout, players: layout === "deck" ? count : undefined };
  const game = await post("games", body, query).catch(blameTheFile);
  if (!Array.isArray(players) || game.setup.players !== count) return game;
  // The file has no names, and a query cannot carry those that were typed.
  await remove(`games/${game.id}`);
  return post("games", { ...game.setup, players });
}

/** With a deal file, a refusal that names no option is about the file. */
function blameTheFile(problem) {
  if (!(problem instanceof Problem) || ![413, 422].includes(problem.status)) throw problem;
  const isOption = ([where, name]) =>
    name === "rules" || (where === "query" && !["players", "layout"].includes(name));
  const faults = problem.errors.length ? problem.errors : [{ loc: [], msg: problem.message }];
  problem.errors = faults.map(({ loc, msg }) => ({ msg, loc: isOption(loc) ? loc : ["body", "deal"] }));
  throw problem;
}

onSubmit(form, async () => {
  const { deal, ...setup } = Object.fromEntries(
    Object.entries(parts).map(([name, part]) => [name, part.read()]),
  );
  const game = await (deal.file ? dealFromFile(deal, setup) : post("games", setup));
  dialog.close();
  goTo(`games/${game.id}`);
  byId("flip").focus({ preventScroll: true });
});
form.querySelector(".close").addEventListener("click", () => dialog.close());

/** A file dropped anywhere is dealt at once. The dialog stays open only if it is refused. */
export function acceptDrops(isWelcome) {
  const carriesFile = (event) => isWelcome() && event.dataTransfer.types.includes("Files");
  const invite = (on) => document.body.classList.toggle("dropping", on);
  addEventListener("dragover", (event) => {
    if (!carriesFile(event)) return;
    event.preventDefault();
    invite(true);
  });
  addEventListener("dragleave", () => invite(false));
  addEventListener("drop", (event) => {
    invite(false);
    if (!carriesFile(event)) return;
    event.preventDefault();
    const [file] = event.dataTransfer.files;
    openNewGame()
      .then(() => {
        parts.deal.write(file);
        form.requestSubmit();
      })
      .catch(report);
  });
}
