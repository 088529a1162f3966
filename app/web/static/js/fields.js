// Form fields, each with a place for the API's complaint about it.

import { Problem } from "./api.js";
import { h } from "./dom.js";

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
export const numberInput = (attributes = {}) => textInput({ inputmode: "numeric", ...attributes });

/** What is not a whole number is sent as typed, for the API to say what is wrong with it. */
export function readNumber(input) {
  const text = input.value.trim();
  if (!text) return undefined;
  return /^-?(\d+|\d{1,3}([, _]\d{3})+)$/.test(text) ? Number(text.replace(/[, _]/g, "")) : text;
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

function showProblem(form, problem) {
  const faults = problem.errors.length ? problem.errors : [{ loc: [], msg: problem.message }];
  for (const { loc, msg } of faults.toReversed()) {
    const place = placeOf(form, loc.slice(1));
    const error = place.querySelector(":scope > .error");
    const control = place.querySelector(":scope > :is(input, select, textarea)");
    error.textContent = `${msg} ${error.textContent}`.trim();
    for (let fold = place.closest("details"); fold; fold = fold.parentElement.closest("details"))
      fold.open = true;
    control?.setAttribute("aria-invalid", "true");
    control?.focus();
    error.scrollIntoView({ block: "nearest" });
  }
}

/** Runs `send` on submit, once at a time, and shows what it is refused for. */
export function onSubmit(form, send) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    clearErrors(form);
    try {
      await send();
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      showProblem(form, error);
    } finally {
      form.ariaBusy = null;
    }
  });
}
