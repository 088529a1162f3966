// Hands that are pasted, or a deal file: their fields, and the game that they deal.

import { isGuest } from "../access.js";
import { post, Problem, remove } from "../api.js";
import { fill, h, smallButton } from "../dom.js";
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
  [/\bplayers is (\d+)\. Change players, or name/g, "$1 players are listed. Add or remove some, or choose"],
  [/^Read as (\w+)/g, (_, layout) => `Read as ${layoutName(layout)}`],
];

// The refusal of an ambiguous file comes with a button for each reading.
const READING_PHRASES = [
  [/\b([Aa])dd (?=layout=|players=)/g, (_, initial) => (initial === "A" ? "Choose " : "choose ")],
  [/\blayout=(\w+)/g, (_, layout) => layoutName(layout)],
  [/\bplayers=(\d+)/g, "“$1 players”"],
];

/** The readings that the refusal of an ambiguous file offers, each as the option that chooses it. */
function readingsIn(message) {
  const advice = new Set(message.replace(/"[^"]*"/g, "").match(/\b(layout=\w+|players=\d+)/g));
  return [...advice].map((each) => Object.fromEntries([each.split("=")]));
}

/** `onReading` is given the reading that was chosen for an ambiguous file. */
export function dealFields(onReading) {
  const text = h("textarea", { rows: 3, spellcheck: "false", placeholder: "Ann: K 5 10H\nBob: 2 9 Q♠" });
  const picker = h("input", { type: "file", hidden: true, onchange: () => choose(picker.files[0]) });
  const chosen = h("span", { class: "hint" });
  const forget = smallButton("Remove", () => choose(null), { hidden: true });
  const layout = select(LAYOUTS);
  const [counts, topIsLast] = [h("input", { type: "checkbox" }), h("input", { type: "checkbox" })];
  const again = smallButton("Use the last deal again", () => write(last), { hidden: true });
  const readings = h("div", { class: "buttons" });
  const pick = smallButton("Choose a file", () => picker.click());
  const buttons = h("div", { class: "buttons" }, pick, picker, chosen, forget, again);
  const element = more(
    "Bring your own deal",
    field("Paste the hands, top card first, or drop a file", text, "deal", readings, buttons),
    field("Layout", layout, "layout"),
    field(COUNT_PLAYERS, counts, "counts"),
    field(TOP_IS_LAST, topIsLast, "top"),
  );
  // A file is sent as its bytes, since the service knows more encodings than a text box does.
  let file = null;
  let last = null;

  /** The typed hands stay, for when the file is removed. */
  function choose(given) {
    file = given;
    chosen.textContent = file ? `${file.name}${text.value.trim() && ", in place of the text above"}` : "";
    text.classList.toggle("unused", Boolean(file));
    forget.hidden = !file;
    again.hidden = !last || Boolean(read().file);
    picker.value = "";
    element.open ||= Boolean(file);
    fill(readings);
  }

  function write(deal) {
    text.value = deal.text ?? "";
    layout.value = deal.layout ?? "";
    counts.checked = Boolean(deal.countsPlayers);
    topIsLast.checked = Boolean(deal.top);
    choose(deal.chosen ?? null);
  }

  /** Empties the fields. The deal that they held can be brought back, with the options that it was read by. */
  function putAway() {
    if (read().file) last = { ...read(), text: text.value, chosen: file };
    write({});
  }

  /** A button for each reading that a refusal offers. */
  function offerReadings({ code, message }) {
    const button = (reading) =>
      smallButton(
        reading.layout ? LAYOUTS[reading.layout] : counted(Number(reading.players), "player"),
        () => {
          if (reading.layout) layout.value = reading.layout;
          else counts.checked = true;
          onReading(reading);
        },
      );
    const offered = code === "ambiguous_deal_file" ? readingsIn(message) : [];
    fill(readings, offered.length > 0 && ["Read it as:", offered.map(button)]);
  }

  function describe() {
    const how = [
      layout.value && LAYOUTS[layout.value].toLowerCase(),
      topIsLast.checked && "last card on top",
    ];
    return [file ? `the file ${file.name}` : "the pasted hands", ...how.filter(Boolean)].join(", ");
  }

  text.addEventListener("input", () => choose(null));
  const read = () => ({
    file: file ?? (text.value.trim() && new Blob([text.value])),
    layout: layout.value || undefined,
    top: topIsLast.checked ? "last" : undefined,
    countsPlayers: counts.checked || layout.value === "deck",
  });
  return { element, read, choose, putAway, offerReadings, describe };
}

/** Makes one of `plural`, which is "games" or "rooms". Gives it, and notes on how the file and names were read. */
export async function dealFromFile(plural, { file, layout, top, countsPlayers }, { players, rules, seed }) {
  const body = new FormData();
  body.append("file", await readNow(file));
  const count = countsPlayers ? (players.length ?? players) : undefined;
  const query = { ...rules, seed, layout, top, players: count };
  const game = await post("games", body, query).catch(blameTheFile);
  const notes = (game.read_as?.notes ?? []).map((note) => reword(note, PHRASES));
  const takesNames = Array.isArray(players) && !Array.isArray(game.setup.players);
  const names = takesNames
    ? playerNames(game.setup).map((name, at) => players[at] ?? name)
    : game.setup.players;
  if (Array.isArray(players)) notes.push(...unusedNames(players, game.setup.players, names));
  if (plural === "games" && !takesNames) return { made: game, notes };
  // A query cannot carry names, and a room does not show its hands. So those that were read are dealt again.
  // A guest may not delete the first deal, which expires by itself.
  if (!(await isGuest())) await remove(`games/${game.id}`);
  return { made: await post(plural, { ...game.setup, players: names, seed }), notes };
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
  const phrases = problem.code === "ambiguous_deal_file" ? READING_PHRASES : PHRASES;
  problem.errors = faults.map(({ loc, msg }) =>
    isOption(loc) ? { loc, msg } : { loc: ["body", "deal"], msg: reword(msg, phrases) },
  );
  throw problem;
}

function unusedNames(typed, asRead, seated) {
  const unused = typed.filter((name, at) => name !== `Player ${at + 1}` && !seated.includes(name));
  if (!unused.length) return [];
  const why = Array.isArray(asRead) ? "names its own players" : `has ${counted(asRead, "hand")}`;
  return [`The deal ${why}, so ${listed(unused)} ${unused.length > 1 ? "are" : "is"} not at the table.`];
}
