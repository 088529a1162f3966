// Opens the room that the address names.

import { readAddress } from "./address.js";
import { byId } from "./dom.js";
import { clearNotice, report } from "./notice.js";

const LAB = ["lab", "simulations", "comparisons", "analyses"];
let visit = new AbortController();

async function route() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  const address = readAddress();
  const room = LAB.includes(address.kind) ? "lab" : "play";
  for (const each of ["play", "lab"]) {
    byId(each).hidden = each !== room;
    byId(`to-${each}`).ariaCurrent = each === room ? "page" : null;
  }
  byId("new-game").hidden = room !== "play";
  document.title = room === "lab" ? "The lab · Warroom" : "Warroom";
  clearNotice();
  const { enter } = await import(`./${room}/room.js`);
  if (!signal.aborted) await enter(address, signal);
}

addEventListener("hashchange", () => route().catch(report));
route().catch(report);
