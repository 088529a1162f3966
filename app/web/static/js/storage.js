// What the page remembers until the tab is closed.

// A browser that blocks cookies throws at any use of its storage. A value then lasts until a reload.
const untilReload = new Map();

export function recall(name) {
  try {
    return sessionStorage.getItem(`warroom-${name}`);
  } catch {
    return untilReload.get(name) ?? null;
  }
}

export function remember(name, value) {
  try {
    sessionStorage.setItem(`warroom-${name}`, value);
  } catch {
    untilReload.set(name, value);
  }
}
