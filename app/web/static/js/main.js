// Opens the page that the address names.

import { enterKey, readAccess } from "./access.js";
import { readAddress, reopen } from "./address.js";
import { byId } from "./dom.js";
import { showRecentRooms } from "./friends/recent-rooms.js";
import * as room from "./friends/room-page.js";
import * as lab from "./lab/lab-page.js";
import { clearNotice, report } from "./notice.js";
import { acceptDrops } from "./play/drops.js";
import { dealDropped, openNewGame } from "./play/new-game.js";
import * as table from "./play/table-page.js";

const RELOAD_PICTURE_MS = 2000;

let visit = new AbortController();

function route() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  const address = readAddress();
  const page = lab.ADDRESSES.includes(address.kind) ? lab : address.kind === "rooms" ? room : table;
  const section = page === lab ? "lab" : "play";
  for (const each of ["play", "lab"]) {
    byId(each).hidden = each !== section;
    byId(`to-${each}`).ariaCurrent = each === section ? "page" : null;
  }
  document.title = page === lab ? "The lab · Warroom" : "Warroom";
  clearNotice();
  showRecentRooms();
  page.enter(address, signal).catch((error) => signal.aborted || report(error, reopen));
  // If this fails, so does the page, which reports it.
  offerControls().catch(() => {});
}

/** Whoever has only a room's link is offered nothing but the key. */
async function offerControls() {
  const { role, key_is_set: keyIsSet } = await readAccess();
  const linksOnly = role === "links_only";
  byId("new-game").hidden = byId("with-friend").hidden = linksOnly || byId("play").hidden;
  byId("to-lab").hidden = linksOnly;
  byId("enter-key").hidden = !linksOnly || !keyIsSet;
}

const onTable = () => room.roomOnTable() ?? table.pausedGame();

byId("new-game").addEventListener("click", () => openNewGame("games", onTable()).catch(report));
byId("with-friend").addEventListener("click", () => openNewGame("rooms", onTable()).catch(report));
byId("enter-key").addEventListener("click", enterKey);
byId("key-dialog").addEventListener("close", () => offerControls().catch(report));
acceptDrops(
  () => !byId("new-game").hidden,
  (file) => dealDropped(file, onTable()).catch(report),
);

// A picture that failed to load is asked for again, for as long as it is on the page.
document.addEventListener(
  "error",
  ({ target }) => {
    if (!target.src?.endsWith(".svg")) return;
    setTimeout(() => target.isConnected && target.setAttribute("src", target.src), RELOAD_PICTURE_MS);
  },
  { capture: true },
);
addEventListener("hashchange", route);
route();
