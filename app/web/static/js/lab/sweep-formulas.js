// The user's own formulas in a sweep. Each has a field, so no sign in one is taken for a separator.

import { fill, h, smallButton } from "../dom.js";
import { field } from "../fields.js";
import { formulaInput, readFormula } from "../formula-input.js";
import { aboutFormula, takesFormula, takesNumbers } from "../rules.js";

export function formulaList() {
  const list = h("div", { class: "fields" });
  const hint = h("p", { class: "hint" });
  const add = smallButton("Add a formula", () => addField("").focus());
  const element = h("div", { class: "fields" }, list, hint, h("div", { class: "buttons" }, add));
  let swept = null;

  function addField(text) {
    const input = formulaInput();
    input.value = text;
    list.append(field(`Formula ${list.children.length + 1}`, input));
    hint.textContent = aboutFormula(swept);
    return input;
  }

  /** `option` is the rule option that is swept, if it is one. */
  function write(option, texts) {
    swept = option;
    element.hidden = !option || !takesFormula(option);
    fill(list);
    fill(hint);
    for (const text of texts) addField(text);
  }

  /** They come after `first` other values. Each field notes its place among those, where a mistake will point. */
  function read(first) {
    const values = [];
    for (const input of list.querySelectorAll("textarea")) {
      const value = readFormula(input, takesNumbers(swept));
      input.parentElement.dataset.loc = value === "" ? "unused" : `sweep.values.${first + values.length}`;
      if (value !== "") values.push(value);
    }
    return values;
  }

  return { element, read, write };
}
