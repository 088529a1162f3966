// The field for one rule option, made from what the API says that the option takes.

import { h, refill } from "./dom.js";
import { field, numberInput, options, readNumber, select, textInput } from "./fields.js";
import { formulaInput, readFormula } from "./formula-input.js";
import {
  aboutFormula,
  canBeOff,
  isAutomatic,
  isSwitch,
  recipeOf,
  takesFormula,
  takesNumbers,
  wordOf,
} from "./rules.js";

// The choices that are not among an option's words.
const [OFF, TYPED, FORMULA, BY_SEAT] = [":off", ":typed", ":formula", ":by-seat"];

const helpOf = ({ help }) => help.replaceAll("`", "");

/** Gives `element`, `read` and `write`. `loc` is as for `field`. */
export function optionField(option, loc) {
  const made = makerOf(option)(option, loc);
  made.element.title = helpOf(option);
  return made;
}

function makerOf(option) {
  if (isSwitch(option)) return tickField;
  if (option.per_seat) return perSeatField;
  return option.words.length || takesFormula(option) ? choiceField : typedField;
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

/** The choices that are formulas: each recipe by its name, and then the user's own. */
function formulaChoices({ recipes }) {
  const named = Object.fromEntries(recipes.map(({ formula, label }) => [formula, label]));
  return h("optgroup", { label: "By a formula" }, options({ ...named, [FORMULA]: "Your own formula" }));
}

/** One of the option's words or recipes. It may also take a typed value, or a formula. */
function choiceField(option, loc) {
  const typed = (takesNumbers(option) || option.example) && typedValue(option, false);
  const formula = takesFormula(option) && formulaInput({ placeholder: `Such as ${option.recipes[0].formula}` });
  const inputs = [typed?.input, formula].filter(Boolean);
  const choice = select({
    ...(canBeOff(option) && { [OFF]: "Off" }),
    ...(takesNumbers(option) && { [TYPED]: "This many" }),
    ...Object.fromEntries(option.words.map(({ value, label }) => [value, label])),
    ...(option.example && { [TYPED]: "Your own" }),
  });
  const hint = h("p", { class: "hint" });
  const element = field(option.label, choice, loc, hint);
  const label = element.querySelector("label");
  const isFormula = () => choice.value === FORMULA || Boolean(recipeOf(option, choice.value));

  for (const [at, input] of inputs.entries()) {
    input.id = `${choice.id}-${at}`;
    input.setAttribute("aria-describedby", choice.getAttribute("aria-describedby"));
  }
  choice.after(...inputs);
  if (typed) typed.write(wordOf(option, option.default) ? null : option.default);
  if (formula) {
    choice.append(formulaChoices(option));
    formula.addEventListener("input", () => (choice.value = choiceFor(formula.value.trim())));
  }

  const choiceFor = (text) => recipeOf(option, text)?.formula ?? FORMULA;

  function adapt() {
    const isTyped = choice.value === TYPED;
    const inUse = isTyped ? typed.input : isFormula() ? formula : choice;
    if (recipeOf(option, choice.value)) formula.value = choice.value;
    for (const input of inputs) input.hidden = input !== inUse;
    hint.textContent = isFormula() ? aboutFormula(option) : isTyped && option.example ? helpOf(option) : "";
    element.classList.toggle("with-number", isTyped && takesNumbers(option));
    // The label, and any error, go to the control that holds the value.
    label.htmlFor = inUse.id;
    choice.ariaLabel = inUse === choice ? null : "Kind of value";
  }

  function write(value) {
    if (value === null || wordOf(option, value)) choice.value = value ?? OFF;
    else if (formula && typeof value === "string") [choice.value, formula.value] = [choiceFor(value), value];
    else {
      choice.value = TYPED;
      typed.write(value);
    }
    adapt();
  }

  function read() {
    if (isFormula()) return readFormula(formula, takesNumbers(option));
    return choice.value === TYPED ? typed.read() : choice.value === OFF ? null : choice.value;
  }

  choice.addEventListener("change", adapt);
  return { element, read, write, choice };
}

/** One value for all, or a field for each seat. `setSeats` says how many seats there are. */
function perSeatField(option, loc) {
  const forAll = choiceField(option, loc);
  const list = h("div", { class: "fields by-seat" });
  const isBySeat = () => forAll.choice.value === BY_SEAT;
  // Those past the last seat are kept, for a number of players that is still being typed.
  let fields = [];
  let seats = 2;
  // What a seat starts with: the value that was chosen for all.
  let shared = option.default;

  function seatField(value, at) {
    const own = loc.split(" ").map((each) => `${each}.${at}`);
    const made = choiceField({ ...option, label: `Seat ${at + 1} picks up` }, own.join(" "));
    made.write(value);
    return made;
  }

  function setSeats(count = seats) {
    seats = count;
    list.hidden = !isBySeat();
    while (isBySeat() && fields.length < seats) fields.push(seatField(shared, fields.length));
    refill(
      list,
      fields.slice(0, seats).map(({ element }) => element),
    );
  }

  function write(value) {
    const isList = Array.isArray(value);
    fields = isList ? value.map(seatField) : [];
    shared = isList ? option.default : value;
    forAll.write(shared);
    if (isList) forAll.choice.value = BY_SEAT;
    setSeats();
  }

  forAll.choice.append(...options({ [BY_SEAT]: "Each seat its own" }));
  forAll.element.append(list);
  forAll.element.addEventListener("change", () => {
    if (!isBySeat()) shared = forAll.read();
    setSeats();
  });
  const read = () => (isBySeat() ? fields.slice(0, seats).map((each) => each.read()) : forAll.read());
  return { element: forAll.element, read, write, setSeats };
}
