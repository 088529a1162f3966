// Hands that are pasted, or a deal file: their fields, and the game that they deal.

import { isGuest } from "../access.js";
import { post, Problem, remove } from "../api.js";
import { h, smallButton } from "../dom.js";
import { field, more, select } from "../fields.js";
import { reword } from "../messages.js";
import { counted, listed, playerNames } from "../words.js";

const LAYOUTS = {
  "": "Work it out",
  lines: "A line for each player",
  inline: "One line, hands split by /",
  headings: "A heading for each player",
  counts: "A count, then the cards",
  columns: "A column for each player",
  deck: "One deck, dealt to the players above",
};

// Far more than any deal. The service is left to refuse a larger file.
const MOST_BYTES_TO_READ = 2 ** 24;

const COUNT_PLAYERS = "There is a hand for each player above, and no other";
const TOP_IS_LAST = "The last card of each hand is its top card";

const layoutName = (layout) => `“${LAYOUTS[layout] ?? layout}”`;
const setLayout = (add, layout) => `${add === "Add" ? "Set" : "set"} Layout to ${layoutName(layout)}`;

// What the API says of a deal file names its query parameters. These name the controls.
const PHRASES = [
  [/\b([Aa]dd) layout=(\w+)/g, (_, add, layout) => setLayout(add, layout)],
  [/\blayout=(\w+)/g, (_, layout) => `the layout ${layoutName(layout)}`],
  [/\bgive players\b/g, setLayout("add", "deck")],
  [/\badd players=(\d+)/g, `list $1 players in New game, and tick “${COUNT_PLAYERS}”`],
  [/\bplayers is (\d+)\. Change players, or name/g, "$1 players are listed. Add or remove some, or choose"],
  [/^Read as (\w+)/g, (_, layout) => `Read as ${layoutName(layout)}`],
];

export function dealFields() {
  const text = h("textarea", { rows: 3, spellcheck: "false", placeholder: "Ann: K 5 10H\nBob: 2 9 Q♠" });
  const picker = h("input", { type: "file", hidden: true, onchange: () => choose(picker.files[0]) });
  const chosen = h("span", { class: "hint" });
  const forget = smallButton("Remove", () => choose(null), { hidden: true });
  const layout = select(LAYOUTS);
  const [counts, topIsLast] = [h("input", { type: "checkbox" }), h("input", { type: "checkbox" })];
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
    field(COUNT_PLAYERS, counts, "counts"),
    field(TOP_IS_LAST, topIsLast, "top"),
  );
  // A file is sent as its bytes, since the service knows more encodings than a text box does.
  let file = null;

  /** The typed hands stay, for when the file is removed. */
  function choose(given) {
    file = given;
    chosen.textContent = file ? `${file.name}${text.value.trim() && ", in place of the text above"}` : "";
    text.classList.toggle("unused", Boolean(file));
    forget.hidden = !file;
    picker.value = "";
    element.open ||= Boolean(file);
  }

  function reset() {
    choose(null);
    layout.value = "";
    counts.checked = topIsLast.checked = false;
  }

  text.addEventListener("input", () => choose(null));
  const read = () => ({
    file: file ?? (text.value.trim() && new Blob([text.value])),
    layout: layout.value || undefined,
    top: topIsLast.checked ? "last" : undefined,
    countsPlayers: counts.checked || layout.value === "deck",
  });
  return { element, read, choose, reset };
}

/** The game, and notes on how the file and the typed names were read. */
export async function dealFromFile({ file, layout, top, countsPlayers }, { players, rules, seed }) {
  const body = new FormData();
  body.append("file", await readNow(file));
  const count = countsPlayers ? (players.length ?? players) : undefined;
  const query = { ...rules, seed, layout, top, players: count };
  const game = await post("games", body, query).catch(blameTheFile);
  const notes = (game.read_as?.notes ?? []).map((note) => reword(note, PHRASES));
  if (!Array.isArray(players)) return { game, notes };
  const named = Array.isArray(game.setup.players) ? game : await withNames(game, players);
  return { game: named, notes: [...notes, ...unusedNames(players, game.setup, named.setup)] };
}

/**
 * The file's bytes as they are now. If it was saved again, Chromium will not read it, and Firefox sends it
 * with its old length. `fetch` makes either look like an outage.
 */
async function readNow(file) {
  if (file.size > MOST_BYTES_TO_READ) return file;
  try {
    return new Blob([await file.arrayBuffer()]);
  } catch {
    const detail = `${file.name} has changed or moved since you chose it. Press “Choose a file” to read it again.`;
    throw new Problem({ detail, errors: [{ loc: ["body", "deal"], msg: detail }] });
  }
}

/** With a deal file, a refusal that names no option is about the file. */
function blameTheFile(problem) {
  if (!(problem instanceof Problem) || ![413, 422].includes(problem.status)) throw problem;
  const isOption = ([where, name]) =>
    name === "rules" || (where === "query" && !["players", "layout"].includes(name));
  const faults = problem.errors.length ? problem.errors : [{ loc: [], msg: problem.message }];
  problem.errors = faults.map(({ loc, msg }) =>
    isOption(loc) ? { loc, msg } : { loc: ["body", "deal"], msg: reword(msg, PHRASES) },
  );
  throw problem;
}

/** A query cannot carry names, so the hands that were read are dealt once more, with them. */
async function withNames({ id, setup }, names) {
  // A guest may not delete the first deal, which expires by itself.
  if (!(await isGuest())) await remove(`games/${id}`);
  return post("games", { ...setup, players: playerNames(setup).map((name, at) => names[at] ?? name) });
}

function unusedNames(typed, asRead, asDealt) {
  const unused = typed.filter((name, at) => name !== `Player ${at + 1}` && !asDealt.players.includes(name));
  if (!unused.length) return [];
  const why = Array.isArray(asRead.players)
    ? "names its own players"
    : `has ${counted(asRead.players, "hand")}`;
  return [`The deal ${why}, so ${listed(unused)} ${unused.length > 1 ? "are" : "is"} not at the table.`];
}
