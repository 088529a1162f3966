// The address says what is on show: #/games/ID?turn=12, #/lab, #/simulations/ID and so on.

export function readAddress() {
  const [, kind = "", id, query] = location.hash.match(/^#\/(\w*)(?:\/([\w-]+))?(?:\?(.*))?$/) ?? [];
  return { kind, id, query: new URLSearchParams(query) };
}

export function goTo(path) {
  location.hash = `/${path}`;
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
