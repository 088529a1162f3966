// Opens the room that the address names.

import { readAddress, reopen } from "./address.js";
import { byId } from "./dom.js";
import { makeRoom } from "./friends/invite.js";
import * as friends from "./friends/room.js";
import * as lab from "./lab/room.js";
import { clearNotice, report } from "./notice.js";
import * as play from "./play/room.js";

const ROOMS = { play, lab };
let visit = new AbortController();

function route() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  const address = readAddress();
  const room = lab.ADDRESSES.includes(address.kind) ? "lab" : "play";
  for (const each of Object.keys(ROOMS)) {
    byId(each).hidden = each !== room;
    byId(`to-${each}`).ariaCurrent = each === room ? "page" : null;
  }
  byId("new-game").hidden = byId("with-friend").hidden = room !== "play";
  document.title = room === "lab" ? "The lab · Warroom" : "Warroom";
  clearNotice();
  const { enter } = address.kind === "rooms" ? friends : ROOMS[room];
  enter(address, signal).catch((error) => signal.aborted || report(error, reopen));
}

byId("with-friend").addEventListener("click", () =>
  makeRoom(friends.setupOfRoom() ?? play.pausedGame()?.setup).catch(report),
);
addEventListener("hashchange", route);
route();
