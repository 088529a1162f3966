// The fields for a sweep: one setting, and the values to try.

import { Problem } from "../api.js";
import { fill, h } from "../dom.js";
import { field, group, select, textInput } from "../fields.js";
import {
  canBeOff,
  isFormula,
  isSwitch,
  presetTitle,
  ruleOptions,
  takesNumbers,
  unattended,
} from "../rules.js";
import { number } from "../words.js";
import { formulaList } from "./sweep-formulas.js";

const RANGE = /^([\d,]+)\s*(?:to|-|–|\.\.+)\s*([\d,]+)(?:\s*(?:by|step)\s*([1-9][\d,]*))?$/i;
const WHOLE = /^(0|[1-9]\d*)$/;
const IN_THOUSANDS = /^[1-9]\d{0,2}(,\d{3})+$/;
// The service has the real limit. This one only keeps the page from writing out a huge range.
const MOST_VALUES = 10_000;
const ABOUT_NUMBERS = "Whole numbers, such as 0 1 3 5, or 2 to 52 by 2.";

const counting = (label, usual) => ({ label, takes: "numbers", usual, choices: [] });

function ruleSetting(option) {
  const { label, minimum, maximum, example, words, recipes } = unattended(option);
  const off = canBeOff(option) ? [{ value: null, label: "Off" }] : [];
  const switches = isSwitch(option)
    ? [false, true].map((on) => ({ value: on, label: on ? "On" : "Off" }))
    : [];
  const named = recipes.map(({ formula, label }) => ({ value: formula, label }));
  const choices = [...off, ...switches, ...words, ...named];
  if (!takesNumbers(option)) return { label, choices, option, takes: example && "text", example };
  const usual = maximum > 1000 ? "10 30 100 300 1000" : `${minimum} to ${Math.min(minimum + 5, maximum)}`;
  return { ...counting(label, usual), choices, option };
}

/** What can be swept, by its path in a setup. `choices` are ticked, and what it `takes` besides is typed. */
const settings = (presets = []) => ({
  players: counting("Players", "2 to 6"),
  "deck.ranks": counting("Ranks", "2 to 13"),
  "deck.suits": counting("Suits", "1 to 8"),
  "deck.jokers": counting("Jokers", "0 to 4"),
  "rules.preset": {
    label: "Rules",
    choices: presets.map(({ name }) => ({ value: name, label: presetTitle(name) })),
  },
  ...Object.fromEntries(ruleOptions().map((option) => [`rules.${option.name}`, ruleSetting(option)])),
});

export const sweptLabel = ({ of }) => settings()[of]?.label ?? of;

/** The name of one of a sweep's values, in the page's words, such as "Stop at turn: 10". */
export function sweptName({ of }, value) {
  if (of === "rules.preset") return presetTitle(value);
  const { label = of, choices = [] } = settings()[of] ?? {};
  const written = typeof value === "number" ? number(value) : [value].flat().join(" ");
  return `${label}: ${choices.find((choice) => choice.value === value)?.label ?? written}`;
}

function refusal(detail) {
  return new Problem({ detail, errors: [{ loc: ["body", "sweep", "values"], msg: detail }] });
}

function readWhole(word) {
  if (!WHOLE.test(word) && !IN_THOUSANDS.test(word)) throw refusal("These cannot be read as whole numbers.");
  return Number(word.replaceAll(",", ""));
}

/** A comma may part values or thousands. In "750 1,500" the space shows which, but in "100,200" nothing does. */
function readList(text) {
  const words = text.split(/,?[\s;]+|,$/).filter(Boolean);
  if (words.length > 1) return words.map(readWhole);
  if (IN_THOUSANDS.test(text) && !text.includes(",0")) {
    const [one, several] = [text.replaceAll(",", ""), text.replaceAll(",", " ")];
    throw refusal(`${text} could be one number or several. Write ${one}, or ${several}.`);
  }
  const values = (IN_THOUSANDS.test(text) ? words : text.split(",").filter(Boolean)).map(readWhole);
  // "10,30,100" rises, as a list would. "750,1,500" does not.
  if (/,\d{3}\b/.test(text) && values.some((value, at) => value < values[at - 1])) {
    throw refusal(`The commas in ${text} could part values or thousands. Put spaces between the values.`);
  }
  return values;
}

function readNumbers(text) {
  const range = text.match(RANGE);
  if (!range) return readList(text);
  const [from, to, step] = [range[1], range[2], range[3] ?? "1"].map(readWhole);
  const length = Math.floor((to - from) / step) + 1;
  if (to < from) throw refusal("A range goes from the lower number to the higher.");
  if (length > MOST_VALUES) throw refusal("That range has too many values. Take longer steps.");
  return Array.from({ length }, (_, at) => from + at * step);
}

function writeNumbers(values) {
  const step = values[1] - values[0];
  const isRange =
    values.length > 3 && step > 0 && values.every((value, at) => value === values[0] + at * step);
  return isRange ? `${values[0]} to ${values.at(-1)}${step > 1 ? ` by ${step}` : ""}` : values.join(" ");
}

/** `onChange` is called when another setting is chosen. `read` gives null where whole rule sets are compared. */
export function sweepFields(presets, onChange) {
  const all = settings(presets);
  const labels = Object.entries(all).map(([of, { label }]) => [of, label]);
  const which = select({ "": "Whole rule sets", ...Object.fromEntries(labels) });
  const typed = textInput();
  const hint = h("p", { class: "hint" });
  const typedField = field("Values to try", typed, "sweep.values", hint);
  const ticks = h("div", { class: "ticks" });
  const formulas = formulaList();
  let ticked = [];

  function write(sweep) {
    which.value = sweep?.of ?? "";
    const { choices = [], takes, usual, example, option } = all[which.value] ?? {};
    const given = sweep?.values;
    const spelt = given?.filter((value) => !choices.some((choice) => choice.value === value)) ?? [];
    const written = spelt.filter((value) => option && isFormula(option, value));
    const own = spelt.filter((value) => !written.includes(value));
    formulas.write(option, written);
    const texts = own.map((value) => [value].flat().join(" ")).join("; ");
    typed.value = takes === "numbers" ? (given ? writeNumbers(own) : usual) : texts;
    typedField.hidden = !takes;
    hint.textContent = takes === "numbers" ? ABOUT_NUMBERS : `Such as ${example}, with ; between them.`;
    ticked = choices.map(({ value, label }) => {
      // A card counter is far slower than any other pickup, so it is only tried when asked for.
      const checked = given?.includes(value) ?? (takes !== "numbers" && value !== "counter");
      const tick = h("input", { type: "checkbox", checked });
      return { value, tick, element: field(label, tick, "sweep.choices") };
    });
    fill(
      ticks,
      ticked.map(({ element }) => element),
    );
    ticks.hidden = !ticked.length;
  }

  function read() {
    if (!which.value) return null;
    const { takes } = all[which.value];
    const text = takes ? typed.value.trim() : "";
    const own = takes === "numbers" ? readNumbers(text) : text.split(";").map((each) => each.trim());
    const chosen = ticked.filter(({ tick }) => tick.checked).map(({ value }) => value);
    const values = [...own.filter((value) => value !== ""), ...chosen];
    values.push(...formulas.read(values.length));
    if (!values.length) throw refusal("Choose at least one value.");
    return { of: which.value, values };
  }

  which.addEventListener("change", () => {
    write({ of: which.value });
    onChange();
  });
  return {
    element: group("sweep", field("What varies", which, "sweep.of"), typedField, ticks, formulas.element),
    read,
    write,
    swept: () => which.value,
  };
}
