// The control in which a formula is typed, and the mark on a mistake in it.

import { h } from "./dom.js";

// How the API names the part at fault. It cuts a long one short.
const MISTAKE = /cannot have (['"])(.*?)…?\1 at character (\d+)\./;

/** A formula is one line, so Enter submits it, but it wraps so that all of it is in view. */
export function formulaInput(attributes = {}) {
  const plain = { spellcheck: "false", autocapitalize: "off", autocomplete: "off", autocorrect: "off" };
  const input = h("textarea", { class: "formula", rows: 2, ...plain, ...attributes });
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    input.form.requestSubmit();
  });
  return input;
}

/** The text, or a number where the option takes those and that is all there is. */
export function readFormula(input, takesNumbers) {
  const text = input.value.trim();
  return takesNumbers && /^\d+$/.test(text) ? Number(text) : text;
}

/** If the message is about a part of this formula: puts the cursor there, and gives a copy with it marked. */
export function markMistake(input, message) {
  const [, , part, place] = message.match(MISTAKE) ?? [];
  if (!place || !input?.matches(".formula")) return null;
  const text = input.value;
  const start = text.search(/\S/) + Number(place) - 1;
  // The message has an escape in place of a sign that cannot be printed.
  const end = start + (text.startsWith(part, start) ? part.length : 1);
  input.setSelectionRange(start, end);
  const marked = [text.slice(0, start), h("mark", {}, text.slice(start, end)), text.slice(end)];
  return h("code", { class: "mistake", "aria-hidden": "true" }, marked);
}
