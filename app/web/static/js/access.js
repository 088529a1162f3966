// What this visitor may do: everything, what a guest may, or only use a room's link.

import { get } from "./api.js";
import { storedKey } from "./key.js";

let known = null;

/** `{role, seconds, keep_days}`. It is asked again once another key has been entered. */
export async function readAccess() {
  const key = storedKey();
  if (known?.key !== key) known = { key, access: await get("../access") };
  return known.access;
}

export const isGuest = async () => (await readAccess()).role === "guest";
