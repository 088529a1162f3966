// The rule sets of a comparison, as a list that grows and shrinks.

import { fill, h, smallButton } from "../dom.js";
import { field, group, textInput } from "../fields.js";
import { nameRules } from "../rules.js";
import { rulesFields } from "../setup-fields.js";

export const USUAL_VARIANTS = [
  { rules: { preset: "classic" } },
  { rules: { preset: "bicycle" } },
  { rules: { preset: "classic", face_down: 5 } },
];

const LONGEST_NAME = 100;
const NUMBERED = / #\d+$/;

function nameFrom(rules) {
  const [name, room] = [nameRules(rules), LONGEST_NAME - " #999".length];
  return name.length > room ? `${name.slice(0, room - 1)}…` : name;
}

/** A stored variant as it was typed: a name that was made from its rules must go on following them. */
function asTyped({ name, rules }, presets) {
  const made = presets
    .map((preset) => ({ ...rules, preset: preset.name }))
    .find((each) => nameFrom(each) === name.replace(NUMBERED, ""));
  return made ? { rules: made } : { name, rules };
}

export function variantFields(presets) {
  const list = h("div", { class: "fields" });
  let rows = [];
  let seats = 2;
  const typed = () => rows.map(({ name, rules }) => ({ name: name.value.trim(), rules: rules.read() }));
  const add = smallButton("Add a rule set", () => {
    write([...typed(), USUAL_VARIANTS[0]]);
    rows.at(-1).name.focus();
  });

  function row(variant, at, all) {
    const name = textInput({ value: variant.name });
    const rules = rulesFields(presets, { within: `variants.${at}.`, inLab: true });
    rules.write(variant.rules);
    rules.setSeats(seats);
    const leaveOut = () => {
      write(typed().toSpliced(at, 1));
      add.focus();
    };
    const element = group(
      `variants.${at}`,
      field(`Rule set ${at + 1}`, name, `variants.${at}.name`),
      rules.element,
      all.length > 2 && smallButton("Remove", leaveOut, { "aria-label": `Remove rule set ${at + 1}` }),
    );
    element.classList.add("variant");
    return { name, rules, element };
  }

  function write(variants) {
    rows = variants.map(row);
    fill(
      list,
      rows.map(({ element }) => element),
    );
    showNames();
  }

  /** One with no name goes by its rules, and by its number too if that name is taken. */
  function read() {
    const variants = typed();
    const taken = new Set(variants.map(({ name }) => name));
    return variants.map(({ name, rules }, at) => {
      const made = nameFrom(rules);
      name ||= taken.has(made) ? `${made} #${at + 1}` : made;
      taken.add(name);
      return { name, rules };
    });
  }

  function showNames() {
    read().forEach(({ name }, at) => (rows[at].name.placeholder = name));
  }

  function setSeats(count) {
    seats = count;
    for (const { rules } of rows) rules.setSeats(count);
    showNames();
  }

  for (const event of ["input", "change"]) list.addEventListener(event, showNames);
  return {
    element: group("variants", list, h("div", { class: "buttons" }, add)),
    read,
    setSeats,
    write: (variants) => write(variants.map((each) => (each.name ? asTyped(each, presets) : each))),
  };
}
