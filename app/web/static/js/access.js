// What this visitor may do: everything, what a guest may, or only use a room's link.

import { reopen } from "./address.js";
import { get } from "./api.js";
import { askForKey, forgetKey, storedKey } from "./key.js";

let known = null;

/** `{role, key_is_set, seconds, keep_days}`. It is asked again once another key has been entered. */
export async function readAccess() {
  const key = storedKey();
  if (known?.key !== key) known = { key, access: await get("../access") };
  if (!key || known.access.role === "full") return known.access;
  forgetKey();
  return readAccess();
}

export const isGuest = async () => (await readAccess()).role === "guest";

export const enterKey = async () => (await askForKey(storedKey())) && reopen();
