// The rule sets of a comparison, as a list that grows and shrinks.

import { fill, h, smallButton } from "../dom.js";
import { field, group, textInput } from "../fields.js";
import { presetTitle } from "../rules.js";
import { rulesFields } from "../setup-fields.js";

export const USUAL_VARIANTS = [
  { rules: { preset: "classic" } },
  { rules: { preset: "bicycle" } },
  { name: "Five face down", rules: { preset: "classic", face_down: 5 } },
];

export function variantFields(presets) {
  const list = h("div", { class: "fields" });
  let rows = [];
  const typed = () => rows.map(({ name, rules }) => ({ name: name.value.trim(), rules: rules.read() }));
  const add = smallButton("Add a rule set", () => {
    write([...typed(), USUAL_VARIANTS[0]]);
    rows.at(-1).name.focus();
  });

  function row(variant, at, all) {
    const name = textInput({ value: variant.name, placeholder: "Name" });
    const rules = rulesFields(presets, `variants.${at}.`);
    rules.write(variant.rules);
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
  }

  /** One with no name goes by its preset, and by its number too if that is taken. */
  function read() {
    const variants = typed();
    const taken = new Set(variants.map(({ name }) => name));
    return variants.map(({ name, rules }, at) => {
      const title = presetTitle(rules.preset);
      name ||= taken.has(title) ? `${title} ${at + 1}` : title;
      taken.add(name);
      return { name, rules };
    });
  }

  return { element: group("variants", list, h("div", { class: "buttons" }, add)), read, write };
}
