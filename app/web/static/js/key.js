// Asks for the API key when the service wants one. Only a key that the service accepts is kept.

import { byId } from "./dom.js";
import { recall, remember } from "./storage.js";

const dialog = byId("key-dialog");
const input = byId("key");
let asking = null;

export const storedKey = () => recall("key") || null;

/** For a key that the service no longer accepts, since that would shut out even a guest. */
export const forgetKey = () => remember("key", "");

/** Whether the request is worth sending again. Requests that were refused together share one question. */
export async function askForKey(refusedKey) {
  if (storedKey() !== refusedKey) return true;
  if (refusedKey) {
    forgetKey();
    return true;
  }
  asking ??= ask().finally(() => (asking = null));
  return asking;
}

const readAccess = async (headers) => (await fetch("access", { headers })).json();

async function ask() {
  if (!(await readAccess()).key_is_set) return false;
  input.value = "";
  showError("");
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  return storedKey() !== null;
}

function showError(words) {
  input.ariaInvalid = Boolean(words);
  byId("key-error").textContent = words;
  input.focus();
}

async function tryKey(key) {
  const { role } = await readAccess({ Authorization: `Bearer ${key}` });
  if (role !== "full") return showError("The service did not accept that key.");
  remember("key", key);
  dialog.close();
}

dialog.querySelector(".close").addEventListener("click", () => dialog.close());
dialog.addEventListener("submit", (event) => {
  event.preventDefault();
  tryKey(input.value.trim()).catch(() => showError("The service does not answer."));
});
