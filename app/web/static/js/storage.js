// What the page remembers until the tab is closed, or with `lasting`, beyond that.

// A browser that blocks cookies throws at any use of its storage. A value then lasts until a reload.
const untilReload = new Map();

const storage = (lasting) => (lasting ? localStorage : sessionStorage);

export function recall(name, { lasting = false } = {}) {
  try {
    return storage(lasting).getItem(`warroom-${name}`);
  } catch {
    return untilReload.get(name) ?? null;
  }
}

export function remember(name, value, { lasting = false } = {}) {
  try {
    storage(lasting).setItem(`warroom-${name}`, value);
  } catch {
    untilReload.set(name, value);
  }
}
