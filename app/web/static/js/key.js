// Asks for the API key when the service wants one.

import { byId } from "./dom.js";

const ITEM = "warroom-key";
let key = withStorage((storage) => storage.getItem(ITEM));
let asking = null;

// A browser that blocks cookies throws here. The key then lasts until a reload.
function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

export const storedKey = () => key;

/** Whether there is a new key to try. Requests that were refused together share one question. */
export async function askForKey(refusedKey) {
  if (key !== refusedKey) return true;
  asking ??= ask(refusedKey).finally(() => (asking = null));
  return asking;
}

async function ask(refusedKey) {
  const dialog = byId("key-dialog");
  byId("key").value = dialog.returnValue = "";
  byId("key").setAttribute("aria-invalid", Boolean(refusedKey));
  byId("key-error").textContent = refusedKey ? "The service did not accept that key." : "";
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  if (dialog.returnValue !== "entered") return false;
  key = byId("key").value.trim();
  withStorage((storage) => storage.setItem(ITEM, key));
  return true;
}
