// The field for one rule option, made from what the API says that the option takes.

import { h } from "./dom.js";
import { field, numberInput, options, readNumber, select, textInput } from "./fields.js";
import { canBeOff, isAutomatic, isSwitch, takesNumbers, wordOf } from "./rules.js";

// The choices that are not among an option's words.
const [OFF, TYPED, BY_SEAT] = [":off", ":typed", ":by-seat"];

const helpOf = ({ help }) => help.replaceAll("`", "");

/** Gives `element`, `read` and `write`. `loc` is as for `field`. */
export function optionField(option, loc) {
  const made = (isSwitch(option) ? tickField : option.words.length ? choiceField : typedField)(option, loc);
  made.element.title = helpOf(option);
  return made;
}

function tickField({ label }, loc) {
  const tick = h("input", { type: "checkbox" });
  return { element: field(label, tick, loc), read: () => tick.checked, write: (on) => (tick.checked = on) };
}

/** A number or free text. Where the option can be off, it is so while this is empty. */
function typedValue(option, mayBeEmpty) {
  const example = option.example && `${mayBeEmpty ? "Off, or such" : "Such"} as ${option.example}`;
  const attributes = { placeholder: example ?? (mayBeEmpty && "Off"), required: !mayBeEmpty };
  const input = (takesNumbers(option) ? numberInput : textInput)(attributes);

  function read() {
    if (mayBeEmpty && !input.value.trim()) return null;
    return takesNumbers(option) ? readNumber(input) : input.value.trim();
  }

  return { input, read, write: (value) => (input.value = [value ?? ""].flat().join(" ")) };
}

function typedField(option, loc) {
  const { input, read, write } = typedValue(option, canBeOff(option) || isAutomatic(option));
  const element = field(option.label, input, loc);
  if (!isAutomatic(option)) return { element, read, write };
  input.placeholder = "As the deck needs";
  return { element, read: () => read() ?? undefined, write };
}

/** One of the option's words. It may also take a typed value, and it keeps a word for each seat if given those. */
function choiceField(option, loc) {
  const typed = (takesNumbers(option) || option.example) && typedValue(option, false);
  const choice = select({
    ...(canBeOff(option) && { [OFF]: "Off" }),
    ...(takesNumbers(option) && { [TYPED]: "This many" }),
    ...Object.fromEntries(option.words.map(({ value, label }) => [value, label])),
    ...(option.example && { [TYPED]: "Your own" }),
  });
  const hint = h("p", { class: "hint" });
  const element = field(option.label, choice, loc, hint);
  const label = element.querySelector("label");
  const [bySeatChoice] = options({ [BY_SEAT]: "Each seat its own, as before" });
  let bySeat = [];

  if (typed) {
    typed.input.id = `${choice.id}-typed`;
    typed.input.setAttribute("aria-describedby", choice.getAttribute("aria-describedby"));
    choice.after(typed.input);
    typed.write(wordOf(option, option.default) ? null : option.default);
  }

  function adapt() {
    const isTyped = choice.value === TYPED;
    const seats = bySeat.map((value, at) => `Seat ${at + 1}: ${wordOf(option, value).label.toLowerCase()}.`);
    hint.textContent =
      choice.value === BY_SEAT ? seats.join(" ") : isTyped && option.example ? helpOf(option) : "";
    if (!typed) return;
    typed.input.hidden = !isTyped;
    element.classList.toggle("with-number", isTyped && takesNumbers(option));
    // The label, and any error, go to the control that holds the value.
    label.htmlFor = (isTyped ? typed.input : choice).id;
    choice.ariaLabel = isTyped ? "Kind of value" : null;
  }

  function write(value) {
    bySeat = option.per_seat && Array.isArray(value) ? value : [];
    bySeatChoice.remove();
    if (bySeat.length) choice.append(bySeatChoice);
    choice.value = bySeat.length ? BY_SEAT : value === null ? OFF : wordOf(option, value) ? value : TYPED;
    if (choice.value === TYPED) typed.write(value);
    adapt();
  }

  function read() {
    if (choice.value === TYPED) return typed.read();
    return choice.value === OFF ? null : choice.value === BY_SEAT ? bySeat : choice.value;
  }

  choice.addEventListener("change", adapt);
  return { element, read, write };
}
