// Asks for the API key when the service wants one.

import { byId } from "./dom.js";
import { recall, remember } from "./storage.js";

let asking = null;

export const storedKey = () => recall("key") || null;

/** Whether there is a new key to try. Requests that were refused together share one question. */
export async function askForKey(refusedKey) {
  if (storedKey() !== refusedKey) return true;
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
  // Giving up also forgets a wrong key, which would shut out a guest.
  const isEntered = dialog.returnValue === "entered";
  remember("key", isEntered ? byId("key").value.trim() : "");
  return isEntered;
}
