// Form fields, each with a place for what is wrong with it.

import { Problem } from "./api.js";
import { h } from "./dom.js";
import { markMistake } from "./formula-input.js";
import { explain } from "./messages.js";
import { oneAtATime } from "./timing.js";

let made = 0;

/** `loc` is the path to the field in a request, such as "rules.face_down". Several are split by spaces. */
export function field(label, control, loc, ...extras) {
  control.id = `field-${++made}`;
  control.setAttribute("aria-describedby", `${control.id}-error`);
  return h(
    "div",
    { class: control.type === "checkbox" ? "field tick" : "field", "data-loc": loc },
    h("label", { for: control.id }, label),
    control,
    h("p", { class: "error", id: `${control.id}-error` }),
    extras,
  );
}

/** Fields that can be at fault together. */
export const group = (loc, ...children) =>
  h("div", { class: "fields", "data-loc": loc }, children, h("p", { class: "error", role: "alert" }));

export const more = (title, ...children) =>
  h("details", { class: "more" }, h("summary", {}, title), h("div", { class: "fields" }, children));

export const options = (labels) =>
  Object.entries(labels).map(([value, label]) => h("option", { value }, label));
export const select = (labels) => h("select", {}, options(labels));
export const textInput = (attributes = {}) =>
  h("input", { autocomplete: "off", spellcheck: "false", ...attributes });
export const numberInput = (attributes = {}) =>
  textInput({ inputmode: "numeric", required: true, ...attributes });

const IN_THOUSANDS = /^-?[1-9]\d{0,2}([,.'’_\s])\d{3}(\1\d{3})*$/;
const IN_DIGITS = /^-?\d+(\.\d+)?(e\+?\d+)?$/i;
// Past this, JSON would write an exponent, and the API would complain of that rather than of the size.
const LARGEST = 1e20;

/** A whole number, such as 10000, 10,000, 10.000 or 1e4. Undefined for anything else. */
export function readNumber(input) {
  const text = input.value.trim();
  const digits = IN_THOUSANDS.test(text) ? text.replace(/[^-\d]/g, "") : text;
  const value = Math.min(Number(digits), LARGEST);
  return IN_DIGITS.test(digits) && Number.isInteger(value) ? value : undefined;
}

export function clearErrors(form) {
  for (const error of form.querySelectorAll(".error")) error.textContent = "";
  for (const control of form.querySelectorAll("[aria-invalid]")) control.removeAttribute("aria-invalid");
}

/** The field whose `loc` is the longest start of this one. The form's outer group has the empty one. */
function placeOf(form, loc) {
  for (let length = loc.length; length > 0; length--) {
    const places = form.querySelectorAll(`[data-loc~="${CSS.escape(loc.slice(0, length).join("."))}"]`);
    const place = [...places].find((each) => !each.closest("[hidden]"));
    if (place) return place;
  }
  return form.querySelector('[data-loc=""]');
}

const labelOf = (place) => place.querySelector(":scope > label")?.textContent;

/** Of several errors, the one that is shown last gets the focus. */
function showError(place, message) {
  const error = place.querySelector(":scope > .error");
  const control = place.querySelector(":scope > label")?.control;
  error.prepend(error.textContent ? `${message} ` : message, markMistake(control, message) ?? "");
  for (let fold = place.closest("details"); fold; fold = fold.parentElement.closest("details"))
    fold.open = true;
  control?.setAttribute("aria-invalid", "true");
  control?.focus();
  error.scrollIntoView({ block: "nearest" });
}

function showProblem(form, problem) {
  for (const fault of problem.errors.length ? problem.errors.toReversed() : [{ loc: [] }]) {
    const place = placeOf(form, fault.loc.slice(1));
    showError(place, explain(problem, fault, labelOf(place)));
  }
}

/** Whether every number in use can be read. The API would take a missing one for its default. */
function checkNumbers(form) {
  const unreadable = [...form.querySelectorAll('[inputmode="numeric"]:enabled')].filter(
    (input) =>
      !input.closest("[hidden]") && (input.required || input.value.trim()) && readNumber(input) === undefined,
  );
  for (const { parentElement: place } of unreadable.toReversed())
    showError(place, `“${labelOf(place)}” needs a whole number.`);
  return !unreadable.length;
}

/** Runs `send` on submit, once at a time, and shows what it is refused for. */
export function onSubmit(form, send) {
  const submit = oneAtATime(async () => {
    clearErrors(form);
    try {
      if (checkNumbers(form)) await send();
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      showProblem(form, error);
    }
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
}
