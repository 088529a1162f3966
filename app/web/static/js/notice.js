// The place for a failure that belongs to no field.

import { Problem } from "./api.js";
import { byId } from "./dom.js";

const notice = byId("notice");

export function clearNotice() {
  notice.hidden = true;
}

export function report(error) {
  if (error.name === "AbortError") return;
  if (!(error instanceof Problem)) console.error(error);
  notice.hidden = false;
  notice.querySelector("p").textContent = error.message;
}

notice.querySelector("button").addEventListener("click", clearNotice);
