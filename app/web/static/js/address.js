// The address says what is on show: #/games/ID?turn=12, #/lab, #/rooms/ID/SEAT/TOKEN and so on.

import { byId } from "./dom.js";
import { recall, remember } from "./storage.js";

/** A link that was sent in a sentence may have taken some of its punctuation along, which is ignored. */
export function readAddress() {
  const [, path = "", query = ""] = location.hash.match(/^#\/?([\w-]+(?:\/[\w-]+)*)?[^?]*\??([\w=&]*)/) ?? [];
  const [kind, id, ...rest] = path.split("/");
  return { kind, id, rest, query: new URLSearchParams(query) };
}

/** Open what the address names, from the start. */
export const reopen = () => dispatchEvent(new Event("hashchange"));

/** Unlike a change of `location`, this has left the old address by the time that it returns. */
export function goTo(path) {
  if (location.hash === `#/${path}`) return;
  history.pushState(null, "", `#/${path}`);
  reopen();
}

/** As `goTo`, but Back does not return to the present address. */
export function moveTo(path) {
  history.replaceState(null, "", `#/${path}`);
  reopen();
}

/** Point a page's link in the masthead at `path`, or at where it pointed before the page was reloaded. */
export function linkPage(page, path = recall(page)) {
  if (path === null) return;
  remember(page, path);
  byId(`to-${page}`).href = `#/${path}`;
}

// Safari throws at more than a hundred changes in ten seconds, which autoplay would make.
const LEAST_MS_APART = 150;
let latest = null;
let timer = null;

/** Change the address, but add no step to the browser's history. */
export function keepAddress(path) {
  latest = { path, over: location.hash };
  if (timer === null) write();
}

function write() {
  timer = null;
  // The visitor may have gone elsewhere meanwhile.
  if (latest?.over === location.hash) {
    history.replaceState(null, "", `#/${latest.path}`);
    timer = setTimeout(write, LEAST_MS_APART);
  }
  latest = null;
}
